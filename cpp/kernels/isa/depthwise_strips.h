// The depthwise 3x3 convolution, in any numbers. A few pixels share their columns, and go through the channels
// together. A pixel outside the image is read from the padding, so the edges cost no more than the middle.
//
// Lanes has the types Column and Sums, and:
//
//   kChannels, kNumberBytes, kPixels   its channels at once, their size, and a tile's pixels at stride 1
//   kPasses                            3 if a Column is of one line, and 1 if it holds all three
//   ReadColumn, ReadTaps, Start, MultiplyAdd, Finish and peak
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
    typename Lanes::Sums sums[kPixels];
    TORCHRUN_FOR_VECTORS(kPixels) sums[j] = Lanes::Start(s, channel);
    TORCHRUN_UNROLL
    for (int pass = 0; pass < Lanes::kPasses; ++pass) {
      typename Lanes::Column columns[kColumns];
      TORCHRUN_UNROLL
      for (int tap = 0; tap < 3; ++tap) {
        const typename Lanes::Column weights = Lanes::ReadTaps(s, channel, pass, tap);
        TORCHRUN_FOR_VECTORS(kPixels) {  // innermost, since their sums do not wait for each other
          const int at = j * kStride + tap;
          if (tap < kStride || j + 1 == kPixels) columns[at] = Lanes::ReadColumn(pixels[at], pass, offset);
          Lanes::MultiplyAdd(sums[j], columns[at], weights);
        }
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
  static constexpr int kPasses = 3;
  using Column = Vector;
  using Sums = Vector;

  static TORCHRUN_INLINE Column ReadColumn(const char* const (&pixels)[3], int line, int64_t offset) {
    return Read<Vector>(pixels[line] + offset);
  }

  static TORCHRUN_INLINE Column ReadTaps(const DepthwiseStrip& s, uint64_t channel, int line, int column) {
    const Number* const first =
        static_cast<const Number*>(s.taps) + channel / kTapChannels * 8 * kTapChannels + channel;
    return Read<Vector>(first + (3 * line + column) * kTapChannels);
  }

  static TORCHRUN_INLINE Sums Start(const DepthwiseStrip& s, uint64_t channel) {
    return ReadAgain<Vector>(static_cast<const Number*>(s.starts) + channel);
  }
};

struct FloatLanes : RealLanes<Vec, float> {
  explicit FloatLanes(const DepthwiseStrip& s) : low(Splat(s.low)), high(Splat(s.high)) {}

  static TORCHRUN_INLINE void MultiplyAdd(Vec& sums, Vec column, Vec taps) { sums += column * taps; }

  template <bool kClamps>
  TORCHRUN_INLINE void Finish(const DepthwiseStrip&, uint64_t, Vec sums, char* to) const {
    Store(reinterpret_cast<float*>(to), kClamps ? Clamp(sums, low, high) : sums);
  }

  float peak() const { return 0; }

  const Vec low, high;
};

}  // namespace
}  // namespace torchrun::kernels
