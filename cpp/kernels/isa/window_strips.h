// Depthwise convolution and pooling: the same walk, with channels in the lanes.
#pragma once

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

constexpr int kWindowVectors = kLanes == 8 ? 2 : 4;  // AVX2 has half the registers

// Rounded as a quotient is, so that the mean of ones is 1. On ARM, dividing would take longer than a small window's
// sum.
TORCHRUN_INLINE Vec Mean(Vec sum, float count) {
  if constexpr (kLanes != 4) return sum / count;
  const float inverse = 1 / count;
  const Vec near = sum * inverse, corrected = near + (sum - near * count) * inverse;
  return corrected == corrected ? corrected : near;  // an infinity cannot be corrected
}

// Some pixels side by side, whose windows all have the taps `across` inside the image.
template <WindowStrip::Kind kKind, int kPixels, int kVectors, typename Extent>
TORCHRUN_INLINE void SlideTile(const WindowStrip& s, int64_t x, Range across, float divisor, int64_t channel,
                               Extent extent) {
  Vec found[kPixels][kVectors];
  TORCHRUN_UNROLL
  for (int j = 0; j < kVectors; ++j) {
    Vec start = kKind == WindowStrip::kMaximum ? Splat(-kInfinity) : Vec{};
    if constexpr (kKind == WindowStrip::kConvolve) start = Load(s.bias + channel + j * kLanes, extent);
    TORCHRUN_UNROLL
    for (int i = 0; i < kPixels; ++i) found[i][j] = start;
  }
  const int64_t pixel_stride = s.stride * s.x_stride, tap_stride = s.dilation * s.x_stride;
  int64_t line = (x * s.stride - s.padding + across.begin * s.dilation) * s.x_stride + channel;
  int64_t line_weights = across.begin * s.weights.stride + channel;
  for (int64_t lines = s.lines; lines > 0;
       --lines, line += s.line_stride, line_weights += s.across * s.weights.stride) {
    const float *tap = s.input + line, *weights = kKind == WindowStrip::kConvolve ? s.weights.data + line_weights : tap;
    Vec subtotals[kPixels][kVectors] = {};  // or the sum over a whole image would drift
    for (int64_t left = across.end - across.begin; left > 0; --left, tap += tap_stride, weights += s.weights.stride) {
      TORCHRUN_UNROLL
      for (int i = 0; i < kPixels; ++i) {
        TORCHRUN_UNROLL
        for (int j = 0; j < kVectors; ++j) {
          const Vec value = Load(tap + i * pixel_stride + j * kLanes, extent);
          if constexpr (kKind == WindowStrip::kConvolve) found[i][j] += value * Load(weights + j * kLanes, extent);
          if constexpr (kKind == WindowStrip::kMaximum) found[i][j] = Larger(found[i][j], value);
          if constexpr (kKind == WindowStrip::kAverage) subtotals[i][j] += value;
        }
      }
    }
    if constexpr (kKind == WindowStrip::kAverage) {
      TORCHRUN_FOR_TILE(kPixels, kVectors) found[i][j] += subtotals[i][j];
    }
  }
  const Vec low = Splat(s.clamps ? s.low : -kInfinity), high = Splat(s.clamps ? s.high : kInfinity);
  TORCHRUN_UNROLL
  for (int i = 0; i < kPixels; ++i) {
    TORCHRUN_UNROLL
    for (int j = 0; j < kVectors; ++j) {
      if constexpr (kKind == WindowStrip::kConvolve) found[i][j] = Clamp(found[i][j], low, high);
      if constexpr (kKind == WindowStrip::kAverage) found[i][j] = Mean(found[i][j], divisor);
      Store(s.output.data + (x + i) * s.output.stride + channel + j * kLanes, found[i][j], extent);
    }
  }
}

template <WindowStrip::Kind kKind, int kPixels>
__attribute__((noinline)) void SlideOverChannels(const WindowStrip& given, int64_t x, Range across) {
  const WindowStrip s = given;
  float divisor = 1;
  if constexpr (kKind == WindowStrip::kAverage) {
    const int64_t first = x * s.stride - s.padding;
    divisor = s.counted_lines * (Lesser(first + s.across, s.counted.end) - Greater(first, s.counted.begin));
  }
  // A lone pixel takes more channels, to have as many sums under way.
  constexpr int kWide = kPixels == 1 ? 2 * kWindowVectors : kWindowVectors;
  int64_t channel = 0;
  for (; channel + kWide * kLanes <= s.channels; channel += kWide * kLanes)
    SlideTile<kKind, kPixels, kWide>(s, x, across, divisor, channel, Whole{});
  for (; channel + 2 * kLanes <= s.channels; channel += 2 * kLanes)
    SlideTile<kKind, kPixels, 2>(s, x, across, divisor, channel, Whole{});
  if (channel + kLanes <= s.channels) {
    SlideTile<kKind, kPixels, 1>(s, x, across, divisor, channel, Whole{});
    channel += kLanes;
  }
  if (channel < s.channels)
    SlideTile<kKind, kPixels, 1>(s, x, across, divisor, channel, Part{static_cast<int>(s.channels - channel)});
}

template <WindowStrip::Kind kKind>
void SlideAlong(const WindowStrip& s) {
  const int64_t reach = (s.across - 1) * s.dilation;
  const auto first_tap = [&](int64_t x) { return x * s.stride - s.padding; };
  for (int64_t x = s.pixels.begin; x < s.pixels.end;) {
    const auto inside = [&](int64_t pixels) {
      return x + pixels <= s.pixels.end && first_tap(x) >= 0 && first_tap(x + pixels - 1) + reach < s.width;
    };
    Range across{0, s.across};
    if (inside(4)) {
      SlideOverChannels<kKind, 4>(s, x, across);
      x += 4;
    } else if (inside(2)) {
      SlideOverChannels<kKind, 2>(s, x, across);
      x += 2;
    } else {
      while (across.begin < across.end && first_tap(x) + across.begin * s.dilation < 0) ++across.begin;
      while (across.begin < across.end && first_tap(x) + (across.end - 1) * s.dilation >= s.width) --across.end;
      SlideOverChannels<kKind, 1>(s, x++, across);
    }
  }
}

// Four pixels of a convolution, which share their columns. One outside the image is read from the zeros.
template <int kTaps, int kStride, int kVectors>
TORCHRUN_INLINE void ConvolveFour(const WindowStrip& s, int64_t x, Range channels) {
  constexpr int kColumns = 3 * kStride + kTaps;
  In columns[kColumns];
  TORCHRUN_FOR_VECTORS(kColumns) {
    const int64_t place = x * kStride - s.padding + j;
    columns[j] = place >= 0 && place < s.width ? In{s.input + place * s.x_stride, s.line_stride} : In{s.zeros};
  }
  for (int64_t channel = channels.begin; channel < channels.end; channel += kVectors * kLanes) {
    Vec sums[4][kVectors];
    TORCHRUN_FOR_TILE(4, kVectors) sums[i][j] = ReadAgain(s.bias + channel + j * kLanes);
    const float* weights = s.weights.data + channel;
    const float* line[kColumns];
    TORCHRUN_FOR_VECTORS(kColumns) line[j] = columns[j].data + channel;
    for (int64_t lines = s.lines; lines > 0; --lines) {
      TORCHRUN_UNROLL
      for (int tap = 0; tap < kTaps; ++tap, weights += s.weights.stride) {
        TORCHRUN_FOR_TILE(4, kVectors)
        sums[i][j] += Load(line[i * kStride + tap] + j * kLanes) * Load(weights + j * kLanes);
      }
      TORCHRUN_FOR_VECTORS(kColumns) line[j] += columns[j].stride;
    }
    const Vec low = Splat(s.clamps ? s.low : -kInfinity), high = Splat(s.clamps ? s.high : kInfinity);
    TORCHRUN_FOR_TILE(4, kVectors)
    Store(s.output.data + (x + i) * s.output.stride + channel + j * kLanes, Clamp(sums[i][j], low, high));
  }
}

// The last four may overlap those before them.
template <int kTaps, int kStride>
__attribute__((noinline)) void ConvolveInFours(const WindowStrip& given) {
  WindowStrip s = given;
  const int64_t paired = s.channels / (2 * kLanes) * (2 * kLanes);
  for (; s.pixels.begin + 1 < s.pixels.end; s.pixels.begin += 4) {
    const int64_t x = Lesser(s.pixels.begin, s.pixels.end - 4);
    ConvolveFour<kTaps, kStride, 2>(s, x, {0, paired});
    if (paired < s.channels) ConvolveFour<kTaps, kStride, 1>(s, x, {paired, s.channels});
  }
  SlideAlong<WindowStrip::kConvolve>(s);
}

inline void Convolve(const WindowStrip& s) {
  if (s.zeros && s.dilation == 1 && s.channels % kLanes == 0 && s.pixels.end - s.pixels.begin >= 4) {
    if (s.across == 5 && s.stride == 1) return ConvolveInFours<5, 1>(s);
    if (s.across == 5 && s.stride == 2) return ConvolveInFours<5, 2>(s);
    if (s.across == 7 && s.stride == 1) return ConvolveInFours<7, 1>(s);
  }
  SlideAlong<WindowStrip::kConvolve>(s);
}

inline void Slide(const WindowStrip& strip) {
  if (strip.kind == WindowStrip::kConvolve) return Convolve(strip);
  if (strip.kind == WindowStrip::kMaximum) return SlideAlong<WindowStrip::kMaximum>(strip);
  SlideAlong<WindowStrip::kAverage>(strip);
}

}  // namespace
}  // namespace torchrun::kernels
