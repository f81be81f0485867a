// The transforms of Winograd's F(4x4, 3x3), for channels that fill whole vectors.
#pragma once

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

// Each writes with a stride, to serve rows and columns.
TORCHRUN_INLINE void TransformInputLine(const Vec* d, Vec* v, int to) {
  const Vec even = d[4] - 4 * d[2], odd = d[3] - 4 * d[1], far_even = d[4] - d[2], far_odd = d[3] - d[1];
  v[0] = far_even + 4 * (d[0] - d[2]);
  v[to] = even + odd;
  v[2 * to] = even - odd;
  v[3 * to] = far_even + 2 * far_odd;
  v[4 * to] = far_even - 2 * far_odd;
  v[5 * to] = (d[5] - d[3]) - 4 * far_odd;
}

TORCHRUN_INLINE void TransformOutputLine(const Vec* m, Vec* y, int to) {
  const Vec sum = m[1] + m[2], difference = m[1] - m[2], far_sum = m[3] + m[4], far_difference = m[3] - m[4];
  y[0] = m[0] + sum + far_sum;
  y[to] = difference + 2 * far_difference;
  y[2 * to] = sum + 4 * far_sum;
  y[3 * to] = difference + 8 * far_difference + m[5];
}

inline PatchEnergy TransformInput(const InputPatch& given) {
  const InputPatch patch = given;
  Vec squares[3] = {};
  for (int64_t channel = 0; channel < patch.channels; channel += kLanes) {
    Vec half[36], line[6];
    TORCHRUN_UNROLL
    for (int y = 0; y < 6; ++y) {
      TORCHRUN_UNROLL
      for (int x = 0; x < 6; ++x) line[x] = Load(patch.pixels[6 * y + x] + channel);
      TORCHRUN_UNROLL
      for (int x = 0; x < 6; ++x) squares[x % 3] += line[x] * line[x];
      TransformInputLine(line, half + y, 6);
    }
    TORCHRUN_UNROLL
    for (int x = 0; x < 6; ++x) {
      TransformInputLine(half + 6 * x, line, 1);
      TORCHRUN_UNROLL
      for (int y = 0; y < 6; ++y) Store(patch.points.data + (6 * y + x) * patch.points.stride + channel, line[y]);
    }
  }
  Vec central[4] = {};
  for (int64_t channel = 0; channel < patch.channels; channel += kLanes) {
    TORCHRUN_UNROLL
    for (int i = 0; i < 4; ++i)
      central[i] += Load(patch.pixels[36 + i] + channel) * Load(patch.pixels[36 + i] + channel);
  }
  return {SumOf(squares[0] + squares[1] + squares[2]),
          {SumOf(central[0]), SumOf(central[1]), SumOf(central[2]), SumOf(central[3])}};
}

inline void TransformOutput(const OutputPatch& given) {
  const OutputPatch patch = given;
  const Vec low = Splat(patch.low), high = Splat(patch.high);
  for (int64_t channel = 0; channel < patch.channels; channel += kLanes) {
    Vec half[24], line[6];
    TORCHRUN_UNROLL
    for (int x = 0; x < 6; ++x) {
      TORCHRUN_UNROLL
      for (int y = 0; y < 6; ++y) line[y] = Load(patch.points.data + (6 * y + x) * patch.points.stride + channel);
      TransformOutputLine(line, half + x, 6);
    }
    const Vec bias = Load(patch.bias + channel);
    for (int64_t y = 0; y < patch.lines; ++y) {
      TransformOutputLine(half + 6 * y, line, 1);
      TORCHRUN_UNROLL
      for (int x = 0; x < 4; ++x) {
        if (x == patch.pixels) break;
        const int64_t pixel = y * patch.width + x;
        Vec sum = line[x] + bias;
        if (patch.residual.data) sum += Load(patch.residual.data + pixel * patch.residual.stride + channel);
        Store(patch.output.data + pixel * patch.output.stride + channel, patch.clamps ? Clamp(sum, low, high) : sum);
      }
    }
  }
}

}  // namespace
}  // namespace torchrun::kernels
