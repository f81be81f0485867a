// Activations and products on rows of halves, which are whole vectors. They are only as exact as halves are.
#pragma once

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

using Halves = float16x8_t;

TORCHRUN_INLINE Halves SplatHalves(float value) { return vdupq_n_f16(value); }
TORCHRUN_INLINE Halves ToHalves(Vec low, Vec high) { return vcvt_high_f16_f32(vcvt_f16_f32(low), high); }
TORCHRUN_INLINE void StoreHalves(char* to, Halves x) { vst1q_f16(reinterpret_cast<float16_t*>(to), x); }

// Stores finished outputs, and keeps their largest magnitude.
class HalfWriter {
 public:
  HalfWriter(float low, float high) : low_(SplatHalves(low)), high_(SplatHalves(high)) {}

  template <bool kClamps, bool kMayBeNegative = true>
  TORCHRUN_INLINE void Write(Halves x, char* to) {
    if constexpr (kClamps) x = vminq_f16(vmaxq_f16(x, low_), high_);
    peak_ = vmaxq_f16(peak_, kMayBeNegative ? vabsq_f16(x) : x);
    StoreHalves(to, x);
  }

  float peak() const { return vmaxvq_f16(peak_); }

 private:
  const Halves low_, high_;
  Halves peak_ = {};
};

constexpr Halves Repeated(float16_t x) { return Halves{x, x, x, x, x, x, x, x}; }

template <int N>
TORCHRUN_INLINE void Cubic(const Halves (&terms)[4], const Halves (&x)[N], Halves (&y)[N]) {
  TORCHRUN_FOR_TILE(3, N) y[j] = vfmaq_f16(ReadAgain<Halves>(terms + i + 1), i ? y[j] : terms[0], x[j]);
}

// 2^x = power * mantissa, for x from -15, where that is 0, to 16, where it is infinite. `x` becomes the power.
template <int N>
TORCHRUN_INLINE void SplitPowerOfTwo(Halves (&x)[N], Halves (&mantissas)[N]) {
  static constexpr Halves kTerms[] = {Repeated(0.0551717952), Repeated(0.242611498), Repeated(0.693261027),
                                      Repeated(1)};
  const Halves biased = SplatHalves(1024 + 15);
  Halves rests[N];
  TORCHRUN_FOR_VECTORS(N) {
    const Halves shifted = vaddq_f16(x[j], biased);
    rests[j] = vsubq_f16(x[j], vsubq_f16(shifted, biased));
    x[j] = As<Halves>(vshlq_n_u16(As<uint16x8_t>(shifted), 10));
  }
  Cubic(kTerms, rests, mantissas);
}

// Each of these finds N vectors, in stored numbers. As in gelu.h, with the tail to 1e-4.
struct HalfGelu {
  explicit HalfGelu(float scale) : factor(SplatHalves(scale)) {}

  template <int N>
  TORCHRUN_INLINE void Find(const char* numbers, Halves (&y)[N]) const {
    static constexpr Halves kLogOfTail[] = {Repeated(-0.029184537), Repeated(-0.483815849), Repeated(-1.14339578),
                                            Repeated(-1)};
    Halves magnitudes[N], x[N], powers[N];
    TORCHRUN_FOR_VECTORS(N) magnitudes[j] = vabsq_f16(Read<Halves>(numbers + j * kVectorBytes));
    TORCHRUN_FOR_VECTORS(N) x[j] = vmulq_f16(magnitudes[j], factor);
    Cubic(kLogOfTail, x, powers);
    TORCHRUN_FOR_VECTORS(N) powers[j] = vmaxq_f16(powers[j], SplatHalves(-15));
    SplitPowerOfTwo(powers, x);
    TORCHRUN_FOR_VECTORS(N) x[j] = vmulq_f16(x[j], powers[j]);
    TORCHRUN_FOR_VECTORS(N) y[j] = vmaxq_f16(ReadAgain<Halves>(numbers + j * kVectorBytes), Halves{});
    TORCHRUN_FOR_VECTORS(N) y[j] = vfmsq_f16(y[j], magnitudes[j], x[j]);
  }

  const Halves factor;
};

struct HalfSilu {
  explicit HalfSilu(float scale) : factor(SplatHalves(-1.44269504f * scale)) {}

  template <int N>
  TORCHRUN_INLINE void Find(const char* numbers, Halves (&y)[N]) const {
    static constexpr Halves kOne = Repeated(1);
    Halves powers[N], x[N];
    TORCHRUN_FOR_VECTORS(N) x[j] = vmulq_f16(Read<Halves>(numbers + j * kVectorBytes), factor);
    TORCHRUN_FOR_VECTORS(N) powers[j] = vminq_f16(vmaxq_f16(x[j], SplatHalves(-15)), SplatHalves(16));
    SplitPowerOfTwo(powers, x);
    TORCHRUN_FOR_VECTORS(N) x[j] = vfmaq_f16(ReadAgain<Halves>(&kOne), powers[j], x[j]);
    TORCHRUN_FOR_VECTORS(N) y[j] = vrecpeq_f16(x[j]);
    TORCHRUN_FOR_VECTORS(N) y[j] = vmulq_f16(y[j], vrecpsq_f16(x[j], y[j]));
    TORCHRUN_FOR_VECTORS(N) y[j] = vmulq_f16(y[j], ReadAgain<Halves>(numbers + j * kVectorBytes));
  }

  const Halves factor;
};

struct HalfHardSwish {
  explicit HalfHardSwish(float scale) : factor(SplatHalves(scale / 6)) {}

  template <int N>
  TORCHRUN_INLINE void Find(const char* numbers, Halves (&y)[N]) const {
    static constexpr Halves kHalf = Repeated(0.5);
    TORCHRUN_FOR_VECTORS(N) {
      const auto x = Read<Halves>(numbers + j * kVectorBytes);
      const Halves share = vfmaq_f16(ReadAgain<Halves>(&kHalf), x, factor);
      y[j] = vmulq_f16(x, vminq_f16(vmaxq_f16(share, Halves{}), SplatHalves(1)));
    }
  }

  const Halves factor;
};

// Stores find(offset, vectors) along a row, and gives its largest magnitudes, at least `peak`.
template <int N, typename Find>
TORCHRUN_INLINE Halves FillHalves(char* row, int64_t at, int64_t bytes, Halves peak, const Find& find) {
  for (; at + N * kVectorBytes <= bytes; at += N * kVectorBytes) {
    Halves found[N];
    find(at, found);
    TORCHRUN_FOR_VECTORS(N) StoreHalves(row + at + j * kVectorBytes, found[j]);
    TORCHRUN_FOR_VECTORS(N) found[j] = vabsq_f16(found[j]);
    TORCHRUN_FOR_VECTORS(N / 2) found[j] = vmaxq_f16(found[j], found[N / 2 + j]);
    TORCHRUN_FOR_VECTORS((N + 1) / 2) peak = vmaxq_f16(peak, found[j]);
  }
  if constexpr (N > 1) return FillHalves<(N > 2 ? 2 : 1)>(row, at, bytes, peak, find);
  return peak;
}

template <typename Function>
__attribute__((noinline)) float MapHalves(Strided<char> numbers, int64_t rows, int64_t columns, float scale) {
  const Function function(scale);
  Halves peak = {};
  for (; rows > 0; --rows, numbers.data += numbers.stride) {
    peak = FillHalves<6>(numbers.data, 0, 2 * columns, peak,
                         [&](int64_t at, auto& found) TORCHRUN_LAMBDA { function.Find(numbers.data + at, found); });
  }
  return vmaxvq_f16(peak);
}

float ActivateHalves(Strided<char> numbers, int64_t rows, int64_t columns, Activation::Kind kind, float scale) {
  if (numbers.stride == 2 * columns) {
    columns *= rows;
    rows = 1;
  }
  if (kind == Activation::kGelu) return MapHalves<HalfGelu>(numbers, rows, columns, scale);
  if (kind == Activation::kSilu) return MapHalves<HalfSilu>(numbers, rows, columns, scale);
  return MapHalves<HalfHardSwish>(numbers, rows, columns, scale);
}

float ScaleHalves(const char* from, const char* factors, int64_t rows, int64_t columns, char* to) {
  Halves peak = {};
  for (const int64_t bytes = 2 * columns; rows > 0; --rows, from += bytes, to += bytes) {
    peak = FillHalves<4>(to, 0, bytes, peak, [&](int64_t at, auto& found) TORCHRUN_LAMBDA {
      TORCHRUN_FOR_VECTORS(static_cast<int>(sizeof found / kVectorBytes))
      found[j] = vmulq_f16(Read<Halves>(from + at + j * kVectorBytes), Read<Halves>(factors + at + j * kVectorBytes));
    });
  }
  return vmaxvq_f16(peak);
}

}  // namespace
}  // namespace torchrun::kernels
