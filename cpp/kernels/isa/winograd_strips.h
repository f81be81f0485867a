// The transforms of Winograd's F(4x4, 3x3) and F(2x2, 3x3), for channels that fill whole vectors. kSide is the 4 or
// the 2.
#pragma once

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

// Each writes with a stride, to serve rows and columns.
template <int kSide>
TORCHRUN_INLINE void TransformInputLine(const Vec* d, Vec* v, int to) {
  if constexpr (kSide == 2) {
    v[0] = d[0] - d[2];
    v[to] = d[1] + d[2];
    v[2 * to] = d[2] - d[1];
    v[3 * to] = d[1] - d[3];
  } else {
    const Vec even = d[4] - 4 * d[2], odd = d[3] - 4 * d[1], far_even = d[4] - d[2], far_odd = d[3] - d[1];
    v[0] = far_even + 4 * (d[0] - d[2]);
    v[to] = even + odd;
    v[2 * to] = even - odd;
    v[3 * to] = far_even + 2 * far_odd;
    v[4 * to] = far_even - 2 * far_odd;
    v[5 * to] = (d[5] - d[3]) - 4 * far_odd;
  }
}

template <int kSide>
TORCHRUN_INLINE void TransformOutputLine(const Vec* m, Vec* y, int to) {
  const Vec sum = m[1] + m[2], difference = m[1] - m[2];
  if constexpr (kSide == 2) {
    y[0] = m[0] + sum;
    y[to] = difference - m[3];
  } else {
    const Vec far_sum = m[3] + m[4], far_difference = m[3] - m[4];
    y[0] = m[0] + sum + far_sum;
    y[to] = difference + 2 * far_difference;
    y[2 * to] = sum + 4 * far_sum;
    y[3 * to] = difference + 8 * far_difference + m[5];
  }
}

template <int kSide>
PatchEnergy TransformInput(const InputPatch& given) {
  constexpr int n = kSide + 2;
  const InputPatch patch = given;
  Vec squares[3] = {};
  for (int64_t channel = 0; channel < patch.channels; channel += kLanes) {
    Vec half[n * n], line[n];
    TORCHRUN_UNROLL
    for (int y = 0; y < n; ++y) {
      TORCHRUN_UNROLL
      for (int x = 0; x < n; ++x) line[x] = Load(patch.pixels[n * y + x] + channel);
      TORCHRUN_UNROLL
      for (int x = 0; x < n; ++x) squares[x % 3] += line[x] * line[x];
      TransformInputLine<kSide>(line, half + y, n);
    }
    TORCHRUN_UNROLL
    for (int x = 0; x < n; ++x) {
      TransformInputLine<kSide>(half + n * x, line, 1);
      TORCHRUN_UNROLL
      for (int y = 0; y < n; ++y) Store(patch.points.data + (n * y + x) * patch.points.stride + channel, line[y]);
    }
  }
  Vec central[4] = {};
  for (int64_t channel = 0; channel < patch.channels; channel += kLanes) {
    TORCHRUN_UNROLL
    for (int i = 0; i < 4; ++i)
      central[i] += Load(patch.pixels[n * n + i] + channel) * Load(patch.pixels[n * n + i] + channel);
  }
  return {SumOf(squares[0] + squares[1] + squares[2]),
          {SumOf(central[0]), SumOf(central[1]), SumOf(central[2]), SumOf(central[3])}};
}

// A whole patch with no residual, the usual one, needs no branch.
template <int kSide, bool kIsUsual>
TORCHRUN_INLINE void TransformChannels(const OutputPatch patch) {
  constexpr int n = kSide + 2;
  const Vec low = Splat(patch.clamps ? patch.low : -kInfinity), high = Splat(patch.clamps ? patch.high : kInfinity);
  for (int64_t channel = 0; channel < patch.channels; channel += kLanes) {
    Vec half[kSide * n], line[n];
    TORCHRUN_UNROLL
    for (int x = 0; x < n; ++x) {
      TORCHRUN_UNROLL
      for (int y = 0; y < n; ++y) line[y] = Load(patch.points.data + (n * y + x) * patch.points.stride + channel);
      TransformOutputLine<kSide>(line, half + x, n);
    }
    const Vec bias = Load(patch.bias + channel);
    TORCHRUN_UNROLL
    for (int y = 0; y < kSide; ++y) {
      if (!kIsUsual && y == patch.lines) break;
      TransformOutputLine<kSide>(half + n * y, line, 1);
      TORCHRUN_UNROLL
      for (int x = 0; x < kSide; ++x) {
        if (!kIsUsual && x == patch.pixels) break;
        const int64_t pixel = y * patch.width + x;
        Vec sum = line[x] + bias;
        if (!kIsUsual && patch.residual.data)
          sum += Load(patch.residual.data + pixel * patch.residual.stride + channel);
        Store(patch.output.data + pixel * patch.output.stride + channel, Clamp(sum, low, high));
      }
    }
  }
}

template <int kSide>
void TransformOutput(const OutputPatch& patch) {
  const bool is_usual = patch.lines == kSide && patch.pixels == kSide && !patch.residual.data;
  is_usual ? TransformChannels<kSide, true>(patch) : TransformChannels<kSide, false>(patch);
}

}  // namespace
}  // namespace torchrun::kernels
