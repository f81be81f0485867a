// The depthwise 3x3 convolution, in any numbers. A few pixels share their columns, and go through the channels
// together. A pixel outside the image is read from the padding, so the edges cost no more than the middle.
//
// Lanes has the types Column, Taps and Sums, and:
//
//   kChannels, kNumberBytes, kPixels   how many channels it takes at once, their size, and the pixels of a tile at
//   stride 1 ReadColumn(pixels, offset)         of the three lines ReadTaps(strip, channel, column) Start(strip,
//   channel), MultiplyAdd(sums, column, taps), Finish<kClamps>(strip, channel, sums, to), peak()
#pragma once

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

template <int kStride, int kPixels, bool kClamps, typename Lanes>
TORCHRUN_INLINE void ConvolvePixels(const DepthwiseStrip& s, int64_t x, Lanes& lanes) {
  constexpr int kColumns = (kPixels - 1) * kStride + 3;
  const char* pixels[kColumns][3];
  const int64_t first = x * kStride - s.before;
  TORCHRUN_FOR_TILE(3, kColumns) {
    const bool is_inside = static_cast<uint64_t>(first + j) < static_cast<uint64_t>(s.width);
    const int64_t offset = (first + j) * s.lines[i].stride;
    pixels[j][i] = __builtin_expect(is_inside, true) ? s.lines[i].data + offset : s.padding;
  }
  char* const output = s.output.data + x * s.output.stride;
  for (uint64_t channel = 0; channel < static_cast<uint64_t>(s.channels); channel += Lanes::kChannels) {
    const int64_t offset = channel * Lanes::kNumberBytes;
    typename Lanes::Taps taps[3];
    typename Lanes::Sums sums[kPixels];
    TORCHRUN_UNROLL
    for (int tap = 0; tap < 3; ++tap) taps[tap] = Lanes::ReadTaps(s, channel, tap);
    TORCHRUN_UNROLL
    for (int j = 0; j < kColumns; ++j) {
      const typename Lanes::Column column = Lanes::ReadColumn(pixels[j], offset);
      TORCHRUN_UNROLL
      for (int i = 0; i < kPixels; ++i) {
        const int tap = j - i * kStride;
        if (tap == 0) sums[i] = Lanes::Start(s, channel);
        if (tap >= 0 && tap < 3) Lanes::MultiplyAdd(sums[i], column, taps[tap]);
      }
    }
    TORCHRUN_UNROLL
    for (int i = 0; i < kPixels; ++i)
      lanes.template Finish<kClamps>(s, channel, sums[i], output + i * s.output.stride + offset);
  }
}

template <typename Lanes, int kStride, bool kClamps>
__attribute__((noinline)) float ConvolveLine(const DepthwiseStrip& given) {
  constexpr int kPixels = kStride == 1 ? Lanes::kPixels : 2;
  const DepthwiseStrip s = given;
  Lanes lanes(s);
  int64_t x = s.pixels.begin;
  for (; x + kPixels <= s.pixels.end; x += kPixels) ConvolvePixels<kStride, kPixels, kClamps>(s, x, lanes);
  for (; x < s.pixels.end; ++x) ConvolvePixels<kStride, 1, kClamps>(s, x, lanes);
  return lanes.peak();
}

template <typename Lanes>
float ConvolveDepthwise(const DepthwiseStrip& s) {
  if (s.stride == 1) return s.clamps ? ConvolveLine<Lanes, 1, true>(s) : ConvolveLine<Lanes, 1, false>(s);
  return s.clamps ? ConvolveLine<Lanes, 2, true>(s) : ConvolveLine<Lanes, 2, false>(s);
}

// What floats and halves share: one multiply-add for each tap.
template <typename Vector, typename Number>
struct RealLanes {
  static constexpr int kNumberBytes = sizeof(Number), kChannels = kVectorBytes / kNumberBytes, kPixels = 4;
  struct Column {
    Vector lines[3];
  };
  using Taps = Column;
  using Sums = Vector;

  static TORCHRUN_INLINE Column ReadColumn(const char* const (&pixels)[3], int64_t offset) {
    return {{Read<Vector>(pixels[0] + offset), Read<Vector>(pixels[1] + offset), Read<Vector>(pixels[2] + offset)}};
  }

  static TORCHRUN_INLINE Taps ReadTaps(const DepthwiseStrip& s, uint64_t channel, int column) {
    const Number* const first = static_cast<const Number*>(s.taps) + channel / kTapChannels * 8 * kTapChannels +
                                channel + column * kTapChannels;
    return {{Read<Vector>(first), Read<Vector>(first + 3 * kTapChannels), Read<Vector>(first + 6 * kTapChannels)}};
  }

  static TORCHRUN_INLINE Sums Start(const DepthwiseStrip& s, uint64_t channel) {
    return ReadAgain<Vector>(static_cast<const Number*>(s.starts) + channel);
  }
};

struct FloatLanes : RealLanes<Vec, float> {
  explicit FloatLanes(const DepthwiseStrip& s) : low(Splat(s.low)), high(Splat(s.high)) {}

  static TORCHRUN_INLINE void MultiplyAdd(Vec& sums, const Column& column, const Taps& taps) {
    TORCHRUN_UNROLL
    for (int i = 0; i < 3; ++i) sums += column.lines[i] * taps.lines[i];
  }

  template <bool kClamps>
  TORCHRUN_INLINE void Finish(const DepthwiseStrip&, uint64_t, Vec sums, char* to) const {
    Store(reinterpret_cast<float*>(to), kClamps ? Clamp(sums, low, high) : sums);
  }

  float peak() const { return 0; }

  const Vec low, high;
};

}  // namespace
}  // namespace torchrun::kernels
