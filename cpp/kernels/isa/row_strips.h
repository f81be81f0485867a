// Arithmetic, norms and softmax over rows.
#pragma once

#include "kernels/isa/activations.h"

namespace torchrun::kernels {
namespace {

template <char kOperator>
void Combine(In a, In b, Out y, int64_t rows, int64_t columns) {
  for (; rows > 0; --rows, a.data += a.stride, b.data += b.stride, y.data += y.stride) {
    Fill(y.data, columns, [&](int64_t at, auto extent) TORCHRUN_LAMBDA {
      const Vec left = Load(a.data + at, extent), right = Load(b.data + at, extent);
      return kOperator == '+' ? left + right : kOperator == '-' ? left - right : left * right;
    });
  }
}

inline void MultiplyAndAdd(In a, In b, In c, Out y, int64_t rows, int64_t columns, float low, float high) {
  for (; rows > 0; --rows, a.data += a.stride, b.data += b.stride, c.data += c.stride, y.data += y.stride) {
    Fill(y.data, columns, [&](int64_t at, auto extent) TORCHRUN_LAMBDA {
      const Vec sum = Load(a.data + at, extent) * Load(b.data + at, extent) + Load(c.data + at, extent);
      return Clamp(sum, Splat(low), Splat(high));
    });
  }
}

template <typename Term>
TORCHRUN_INLINE float SumOver(int64_t count, const Term& term) {
  Vec sums[4] = {};
  ForEachVector(count, [&](int64_t at, auto extent, int chain) TORCHRUN_LAMBDA { sums[chain] += term(at, extent); });
  return SumOf((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

inline Extremes FindExtremes(const float* x, int64_t count) {
  const auto load = [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return Load(x + at, extent, Splat(x[0])); };
  Vec least[4], greatest[4];
  TORCHRUN_UNROLL
  for (int chain = 0; chain < 4; ++chain) least[chain] = greatest[chain] = Splat(x[0]);
  ForEachVector(count, [&](int64_t at, auto extent, int chain) TORCHRUN_LAMBDA {
    const Vec value = load(at, extent);
    least[chain] = AtMost(least[chain], value);
    greatest[chain] = Larger(greatest[chain], value);
  });
  return {-LargestOf(-AtMost(AtMost(least[0], least[1]), AtMost(least[2], least[3]))),
          LargestOf(Larger(Larger(greatest[0], greatest[1]), Larger(greatest[2], greatest[3])))};
}

inline void Normalise(const float* x, const float* weight, const float* bias, float epsilon, float* y, int64_t count) {
  // Summed as distances from the first, so that a large common offset costs no digits.
  const Vec first = Splat(x[0]);
  const auto distance = [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return Load(x + at, extent, first) - first; };
  const float share = 1.f / count;
  const Vec mean = first + SumOver(count, distance) * share;
  const auto centred = [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return Load(x + at, extent, mean) - mean; };
  const float squares = SumOver(
      count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return centred(at, extent) * centred(at, extent); });
  const float factor = 1 / __builtin_sqrtf(squares * share + epsilon);
  Fill(y, count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA {
    return centred(at, extent) * factor * Load(weight + at, extent) + Load(bias + at, extent);
  });
}

inline void NormaliseRms(const float* x, const float* weight, float epsilon, float* y, int64_t count) {
  const auto load = [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return Load(x + at, extent); };
  const float squares =
      SumOver(count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return load(at, extent) * load(at, extent); });
  const float factor = 1 / __builtin_sqrtf(squares / count + epsilon);
  if (!weight)
    return Fill(y, count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return load(at, extent) * factor; });
  Fill(y, count,
       [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return load(at, extent) * factor * Load(weight + at, extent); });
}

inline void TurnHalves(const float* x, const float* cosines, const float* sines, float* y, int64_t half) {
  ForEachVector(half, [=](int64_t at, auto extent, int) TORCHRUN_LAMBDA {
    const Vec first = Load(x + at, extent), second = Load(x + half + at, extent);
    Store(y + at, first * Load(cosines + at, extent) - second * Load(sines + at, extent), extent);
    at += half;
    Store(y + at, second * Load(cosines + at, extent) + first * Load(sines + at, extent), extent);
  });
}

inline void AddMultiple(const float* x, float factor, float* y, int64_t count) {
  Fill(y, count,
       [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return Load(y + at, extent) + Load(x + at, extent) * factor; });
}

inline void Blend(const float* a, const float* b, float share, float* y, int64_t count) {
  Fill(y, count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA {
    return Load(a + at, extent) * (1 - share) + Load(b + at, extent) * share;
  });
}

// Writes the scaled and masked scores, and gives the largest.
inline float ScoreRow(const SoftmaxRow& given) {
  SoftmaxRow row = given;
  float* const y = row.output;
  if (row.cap != 0) {
    const float factor = row.scale / row.cap;
    Fill(y, row.count,
         [&](int64_t at, auto extent) TORCHRUN_LAMBDA { return Tanh(Load(row.input + at, extent) * factor); });
    row.input = y;
    row.scale = row.cap;
  }
  const auto scaled = [&](int64_t at, auto extent) TORCHRUN_LAMBDA { return Load(row.input + at, extent) * row.scale; };
  Vec peaks[2] = {Splat(-kInfinity), Splat(-kInfinity)};
  const auto fill = [&](const auto& score) TORCHRUN_LAMBDA {
    Fill(y, row.count, score, [&](Vec x, auto extent, int chain) TORCHRUN_LAMBDA {
      peaks[chain % 2] = Larger(peaks[chain % 2], Only(x, extent, Splat(-kInfinity)));
    });
  };
  if (!row.mask) {
    fill(scaled);
  } else if (row.mask_fills) {
    fill([&](int64_t at, auto extent)
             TORCHRUN_LAMBDA { return Load(row.mask + at, extent) != 0 ? Splat(row.fill) : scaled(at, extent); });
  } else {
    fill([&](int64_t at, auto extent) TORCHRUN_LAMBDA { return scaled(at, extent) + Load(row.mask + at, extent); });
  }
  return LargestOf(Larger(peaks[0], peaks[1]));
}

// Each y becomes e^(y - peak). Gives their sum.
TORCHRUN_INLINE float Exponentiate(float* y, int64_t count, float peak) {
  Vec sums[4] = {};
  Fill(
      y, count,
      [=](int64_t at, auto extent)
          TORCHRUN_LAMBDA { return ExpOfNegative(Load(y + at, extent, Splat(-kInfinity)) - peak); },
      [&](Vec x, auto extent, int chain) TORCHRUN_LAMBDA { sums[chain] += Only(x, extent, Vec{}); });
  return SumOf((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

inline void SoftmaxOfRow(const SoftmaxRow& row) {
  float* const y = row.output;
  const int64_t count = row.count;
  const float peak = ScoreRow(row);
  if (peak == -kInfinity && row.hidden_gives_zeros) return Fill(y, count, [](int64_t, auto) { return Vec{}; });
  const Vec factor = DivideFinite(Splat(1), Splat(Exponentiate(y, count, peak)));
  Fill(y, count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA { return Load(y + at, extent) * factor; });
}

inline void SoftmaxOfColumns(In x, Out y, int64_t rows, int64_t columns) {
  const auto down = [&](int64_t at, auto extent) {
    Vec peak = Splat(-kInfinity), sum = {};
    for (int64_t i = 0; i < rows; ++i) peak = Larger(peak, Load(x.data + i * x.stride + at, extent));
    for (int64_t i = 0; i < rows; ++i) {
      const Vec weight = ExpOfNegative(Load(x.data + i * x.stride + at, extent) - peak);
      Store(y.data + i * y.stride + at, weight, extent);
      sum += weight;
    }
    const Vec factor = 1 / sum;
    for (int64_t i = 0; i < rows; ++i)
      Store(y.data + i * y.stride + at, Load(y.data + i * y.stride + at, extent) * factor, extent);
  };
  int64_t at = 0;
  for (; at + kLanes <= columns; at += kLanes) down(at, Whole{});
  if (at < columns) down(at, Part{static_cast<int>(columns - at)});
}

}  // namespace
}  // namespace torchrun::kernels
