// Ends an int8 tile in bytes, for the next layer to read as they are.
#pragma once

#include "kernels/isa/encodings.h"
#include "kernels/isa/gemm_strips.h"

namespace torchrun::kernels {
namespace {

#ifdef __aarch64__
// Rounded and saturated. With fewer than 4 vectors, the last bytes mean nothing.
template <int kVectors>
TORCHRUN_INLINE int8x16_t ToSignedBytes(const Vec (&x)[kVectors]) {
  const auto eight = [&](int first) TORCHRUN_LAMBDA {
    return vqmovn_high_s32(vqmovn_s32(vcvtnq_s32_f32(x[first % kVectors])), vcvtnq_s32_f32(x[(first + 1) % kVectors]));
  };
  return vqmovn_high_s16(vqmovn_s16(eight(0)), eight(2));
}

class ByteWriter {
 public:
  ByteWriter(float low, float high)
      : low_(vdupq_n_s8(static_cast<int>(low))), high_(vdupq_n_s8(static_cast<int>(high))) {}

  template <bool kClamps>
  TORCHRUN_INLINE int8x16_t Clamped(int8x16_t bytes) const {
    return kClamps ? vminq_s8(vmaxq_s8(bytes, low_), high_) : bytes;
  }

  template <bool kClamps, int kVectors>
  TORCHRUN_INLINE void Write(const Vec (&x)[kVectors], char* to) const {
    const int8x16_t bytes = Clamped<kClamps>(ToSignedBytes(x));
    __builtin_memcpy(to, &bytes, kVectors * kLanes);
  }

 private:
  const int8x16_t low_, high_;
};
#else
class ByteWriter {
 public:
  ByteWriter(float low, float high) : low_(Splat(low)), high_(Splat(high)) {}

  template <bool, int kVectors>
  TORCHRUN_INLINE void Write(const Vec (&x)[kVectors], char* to) const {
    TORCHRUN_UNROLL
    for (int j = 0; j < kVectors; ++j) {
      const ByteVec bytes = LowBytes(As<IntVec>(Clamp(x[j], low_, high_) + kRounder));
      __builtin_memcpy(to + j * kLanes, &bytes, kLanes);
    }
  }

 private:
  const Vec low_, high_;
};
#endif

template <typename Tile, int kRows, int kVectors>
__attribute__((noinline)) void MultiplyToBytes(const GemmStrip& given, int64_t row, int64_t end) {
  const GemmStrip s = given;
  const NarrowEnding e = *s.narrow;
  const ByteWriter writer(s.low, s.high);
  const bool is_usual = !s.clamps && !e.residual.data;
  Vec factors[kVectors], starts[kVectors];
  TORCHRUN_UNROLL
  for (int j = 0; j < kVectors; ++j) {
    factors[j] = Load(s.column_scales + j * kLanes) * e.sum_factor;
    starts[j] = Load(s.column_sums + j * kLanes) * e.left_offset * factors[j] +
                (Load(s.start.data + j * kLanes) * e.bias_factor + e.addend);
  }
  for (int64_t number = 0; row < end; row += kRows, ++number) {
    Vec sums[kRows][kVectors];
    Tile::Sum(s, s.rows + row, s.upcoming + (number & 3) * s.upcoming_quarter, sums);
    TORCHRUN_FOR_TILE(kRows, kVectors) sums[i][j] = ReadAgain(starts + j) + sums[i][j] * factors[j];
    char* const output = e.output.data + row * e.output.stride;
    if (is_usual) {
      TORCHRUN_UNROLL
      for (int i = 0; i < kRows; ++i) writer.Write<false>(sums[i], output + i * e.output.stride);
      continue;
    }
    if (e.residual.data) {
      TORCHRUN_FOR_TILE(kRows, kVectors) {
        const IntVec residual = LoadBytes(e.residual.data + (row + i) * e.residual.stride + j * kLanes);
        sums[i][j] += __builtin_convertvector(residual, Vec) * e.residual_factor;
      }
    }
    TORCHRUN_UNROLL
    for (int i = 0; i < kRows; ++i) writer.Write<true>(sums[i], output + i * e.output.stride);
  }
}

template <typename Tile>
struct ToBytes {
  template <int kRows, int kVectors>
  static constexpr auto kMultiply = MultiplyToBytes<Tile, kRows, kVectors>;
};

template <typename Tile>
constexpr auto kMultiplyToBytes = MultiplyStrip<Tile, ToBytes<Tile>>;

}  // namespace
}  // namespace torchrun::kernels
