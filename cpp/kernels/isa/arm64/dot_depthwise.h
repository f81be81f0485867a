// Depthwise 3x3 windows on SDOT. Transposing a column's three lines puts each channel's numbers into one word.
#pragma once

#include "kernels/isa/byte_strips.h"
#include "kernels/isa/depthwise_strips.h"

namespace torchrun::kernels {
namespace {

struct DotLanes {
  static constexpr int kNumberBytes = 1, kChannels = kTapChannels, kPixels = 2, kPasses = 1;
  struct Column {
    int8x16_t words[4];
  };
  struct Sums {
    IntVec words[4];
  };

  explicit DotLanes(const DepthwiseStrip& s) : writer(s.low, s.high) {}

  static TORCHRUN_INLINE Column ReadColumn(const char* const (&pixels)[3], int, int64_t offset) {
    const auto first = Read<int8x16_t>(pixels[0] + offset), second = Read<int8x16_t>(pixels[1] + offset);
    const auto even = As<int16x8_t>(vtrn1q_s8(first, second)), odd = As<int16x8_t>(vtrn2q_s8(first, second));
    const auto third = Read<int16x8_t>(pixels[2] + offset);
    return {{As<int8x16_t>(vtrn1q_s16(even, third)), As<int8x16_t>(vtrn1q_s16(odd, third)),
             As<int8x16_t>(vtrn2q_s16(even, third)), As<int8x16_t>(vtrn2q_s16(odd, third))}};
  }

  static TORCHRUN_INLINE Column ReadTaps(const DepthwiseStrip& s, uint64_t channel, int, int column) {
    const auto* const first = static_cast<const char*>(s.taps) + channel * 12 + column * sizeof(Column);
    return {{Read<int8x16_t>(first), Read<int8x16_t>(first + 16), Read<int8x16_t>(first + 32),
             Read<int8x16_t>(first + 48)}};
  }

  static TORCHRUN_INLINE Sums Start(const DepthwiseStrip&, uint64_t) {
    Sums sums;
    TORCHRUN_UNROLL
    for (IntVec& word : sums.words) asm volatile("movi %0.2d, 0" : "=w"(word));  // GCC would copy a register
    return sums;
  }

  static TORCHRUN_INLINE void MultiplyAdd(Sums& sums, const Column& column, const Column& taps) {
    TORCHRUN_UNROLL
    for (int i = 0; i < 4; ++i) sums.words[i] = vdotq_s32(sums.words[i], column.words[i], taps.words[i]);
  }

  template <bool kClamps>
  TORCHRUN_INLINE void Finish(const DepthwiseStrip& s, uint64_t channel, const Sums& sums, char* to) const {
    const float *const starts = static_cast<const float*>(s.starts) + channel, *const factors = s.factors + channel;
    Vec scaled[4];
    TORCHRUN_UNROLL
    for (int i = 0; i < 4; ++i)
      scaled[i] = ReadAgain(starts + i * kLanes) + vcvtq_f32_s32(sums.words[i]) * Load(factors + i * kLanes);
    constexpr uint8x16_t kWordOfChannel = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    vst1q_s8(reinterpret_cast<int8_t*>(to), writer.Clamped<kClamps>(vqtbl1q_s8(ToSignedBytes(scaled), kWordOfChannel)));
  }

  float peak() const { return 0; }

  const ByteWriter writer;
};

}  // namespace
}  // namespace torchrun::kernels
