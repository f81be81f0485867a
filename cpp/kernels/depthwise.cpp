#include "kernels/depthwise.h"

#include <cmath>
#include <cstring>

namespace torchrun::kernels {
namespace {

constexpr int kTaps = 9, kWordBytes = 12;  // of one channel

// The scale by which these weights are bytes, as they are in a layer that was quantised.
std::optional<float> ScaleOfBytes(In filter) {
  float peak = 0;
  for (int tap = 0; tap < kTaps; ++tap) peak = std::max(peak, std::abs(*At(filter, tap, 0).data));
  for (int highest = 128; highest > 0; --highest) {
    const float factor = peak > 0 ? highest / peak : 1;
    int tap = 0;
    for (; tap < kTaps; ++tap) {
      const float byte = *At(filter, tap, 0).data * factor;
      if (!(byte < 127.5f && std::abs(byte + kRounder - kRounder - byte) < 1e-4f)) break;
    }
    if (tap == kTaps) return 1 / factor;
  }
  return std::nullopt;
}

// The same strip, for some of its channels.
DepthwiseStrip WithChannels(DepthwiseStrip strip, Range channels, int64_t number_bytes) {
  const bool has_words = number_bytes == 1;
  strip.channels = Size(channels);
  strip.taps = static_cast<const char*>(strip.taps) + channels.begin * (has_words ? kWordBytes : kTaps * number_bytes);
  strip.starts = static_cast<const char*>(strip.starts) + channels.begin * (has_words ? sizeof(float) : number_bytes);
  if (has_words) strip.factors += channels.begin;
  strip.output.data += channels.begin * number_bytes;
  return strip;
}

// Calls work(strip, part). `whole` lacks the geometry.
template <typename Work>
void ForEachStrip(const Context& context, const Image& input, const char* data, int64_t number_bytes,
                  const Window& window, DepthwiseStrip whole, const Work& work) {
  const Span& down = window.y;
  whole.width = input.width;
  whole.stride = window.x.stride;
  whole.before = window.x.before;
  ForEachLinePart(context, input, window, [&](const LinePart& part) {
    DepthwiseStrip strip = WithChannels(whole, part.channels, number_bytes);
    strip.pixels = part.pixels;
    strip.output = At(strip.output, part.first_pixel, 0);
    for (int tap = 0; tap < 3; ++tap) {
      const int64_t y = part.y * down.stride - down.before + tap * down.dilation;
      const int64_t first = part.image * input.image_stride + y * input.y_stride + part.channels.begin;
      strip.lines[tap] = {whole.padding, 0};
      if (y >= 0 && y < input.height) strip.lines[tap] = {data + first * number_bytes, input.x_stride * number_bytes};
    }
    work(strip, part);
  });
}

}  // namespace

Depthwise::Depthwise(const Image& filters, const float* bias) : taps_(filters.pixels()), bias_(filters.images) {
  if (bias) std::copy_n(bias, filters.images, bias_.begin());
  float* to = taps_.data();
  for (int64_t y = 0; y < filters.height; ++y) {
    for (int64_t x = 0; x < filters.width; ++x) {
      for (int64_t channel = 0; channel < filters.images; ++channel) *to++ = *filters.Pixel(channel, y, x);
    }
  }
  // The strips multiply the padding too, which with an infinite weight would give NaN.
  const auto is_finite = [](float weight) { return std::isfinite(weight); };
  if (!std::all_of(taps_.begin(), taps_.end(), is_finite)) return;
  zeros_.resize(channels());
  if (filters.height * filters.width != kTaps) return;
  blocks_.resize(RoundUp(channels(), kTapChannels) * kTaps);
  for (int64_t first = 0; first < channels(); first += kTapChannels) {
    for (int tap = 0; tap < kTaps; ++tap) {
      std::copy_n(&taps_[tap * channels() + first], std::min<int64_t>(kTapChannels, channels() - first),
                  &blocks_[first * kTaps + tap * kTapChannels]);
    }
  }
  if (channels() % kTapChannels == 0) words_ = PackWords();
}

Depthwise::Words Depthwise::PackWords() const {
  Words words;
  for (int64_t place = 0; place < channels(); ++place) {
    const int64_t word = place % kTapChannels, channel = place - word + ChannelOfWord(word);
    const In filter{&taps_[channel], channels()};
    const std::optional<float> scale = ScaleOfBytes(filter);
    if (!scale) return {};
    words.taps.resize(channels() * kWordBytes);
    float sum = 0;
    for (int tap = 0; tap < kTaps; ++tap) {
      const int line = tap / 3, column = tap % 3;
      const float byte = *At(filter, tap, 0).data * (1 / *scale) + kRounder - kRounder;
      words.taps[(place - word) * kWordBytes + (column * kTapChannels + word) * 4 + line + (line == 2 && channel % 2)] =
          byte;
      sum += byte;
    }
    words.scales.push_back(*scale);
    words.sums.push_back(sum * *scale);
    words.bias.push_back(bias_[channel]);
  }
  return words;
}

bool Depthwise::HasStripsFor(const Window& window, int64_t lanes) const {
  return !blocks_.empty() && window.x.taps == 3 && window.x.dilation == 1 && window.x.stride <= 2 &&
         channels() % lanes == 0;
}

void Depthwise::Convolve(const Context& context, const Image& given, const Window& window, Out output,
                         const Epilogue& epilogue) const {
  if (!HasStripsFor(window, context.vectors->lanes)) {
    WindowStrip strip{};
    strip.kind = WindowStrip::kConvolve;
    strip.weights = {taps_.data(), channels()};
    strip.bias = bias_.data();
    strip.zeros = zeros_.empty() ? nullptr : zeros_.data();
    return Slide(context, given, {window, strip, 0, epilogue}, output);
  }
  Floats transposed;
  const Image input = WithAdjacentChannels(context, given, transposed);
  DepthwiseStrip whole{};
  whole.padding = reinterpret_cast<const char*>(zeros_.data());
  whole.taps = blocks_.data();
  whole.starts = bias_.data();
  whole.output = {reinterpret_cast<char*>(output.data), output.stride * int64_t{sizeof(float)}};
  whole.clamps = epilogue.clamps() && !epilogue.adds_early();
  whole.low = epilogue.activation.low;
  whole.high = epilogue.activation.high;
  ForEachStrip(context, input, reinterpret_cast<const char*>(input.data), sizeof(float), window, whole,
               [&](const DepthwiseStrip& strip, const LinePart& part) {
                 context.vectors->convolve_depthwise(strip);
                 FinishWindows(context, epilogue, output, part);
               });
}

bool Depthwise::MultipliesNarrow(const Narrow& output, const Window& window, const Epilogue& epilogue) const {
  const GemmKernel& kernel = *output.kernel;
  return kernel.narrow.convolve_depthwise && HasStripsFor(window, kTapChannels / kernel.number_bytes) &&
         (kernel.number_bytes > 1 || !words_.taps.empty()) && !epilogue.residual.data &&
         (epilogue.activation.kind <= Activation::kClamp || output.ActivatesInPlace(epilogue.activation));
}

bool Depthwise::ConvolveToNarrow(const Context& context, const Image& input, const Window& window, const Gain& gain,
                                 Narrow& output, const Epilogue& epilogue) const {
  const int64_t pixels = input.images * window.y.Outputs(input.height) * window.x.Outputs(input.width);
  const std::optional<float> residual_peak =
      epilogue.residual.data ? PeakOf(context, epilogue.residual, pixels, channels()) : 0;
  if (!residual_peak || !output.MakeRoomFor(gain.Bound(input.narrow->peak, *residual_peak, epilogue.activation)))
    return false;
  if (MultipliesNarrow(output, window, epilogue)) {
    ConvolveNarrow(context, input, window, output, epilogue.activation);
  } else {
    const auto convolve = [&](const Image& band, const Window& own_window, int64_t pixel, Out results) {
      Epilogue own = epilogue;
      own.residual = At(own.residual, pixel, 0);
      Convolve(context.OnOneThread(), band, own_window, results, own);
    };
    SlideInBands(context, input, window, convolve, output);
  }
  return output.HasKeptDigits();
}

// The scales go into the weights, or into the factors of bytes, anew for each call.
void Depthwise::ConvolveNarrow(const Context& context, const Image& input, const Window& window, Narrow& output,
                               const Activation& activation) const {
  const GemmKernel& kernel = *output.kernel;
  const Narrow& narrow = *input.narrow;
  const VectorKernels& vectors = *context.vectors;
  const int64_t count = channels();
  const Floats scratch(context, 3 * count + blocks_.size() / 2);
  float *const padding = scratch.data(), *const starts = padding + count, *const factors = starts + count;
  std::memset(padding, narrow.encoding.zero_point, count * kernel.number_bytes);
  const float factor = output.encoding.factor, sum_factor = narrow.scale * factor;
  const StoredBounds bounds(output, activation);
  DepthwiseStrip whole{};
  whole.padding = reinterpret_cast<const char*>(padding);
  whole.starts = starts;
  whole.output = {output.data, count * kernel.number_bytes};
  whole.clamps = bounds.clamps;
  whole.low = bounds.low;
  whole.high = bounds.high;
  if (output.is_bytes()) {
    std::fill_n(factors, count, 0.f);
    vectors.add_multiple(words_.scales.data(), sum_factor, factors, count);
    std::fill_n(starts, count, output.encoding.zero_point);
    vectors.add_multiple(words_.bias.data(), factor, starts, count);
    vectors.add_multiple(words_.sums.data(), -narrow.encoding.zero_point * sum_factor, starts, count);
    whole.taps = words_.taps.data();
    whole.factors = factors;
  } else {
    kernel.encode(bias_.data(), count, {factor}, starts);
    kernel.encode(blocks_.data(), blocks_.size(), {sum_factor}, factors);
    whole.taps = factors;
  }
  SharedPeak peak;
  ForEachStrip(context, input, narrow.data, kernel.number_bytes, window, whole,
               [&](const DepthwiseStrip& strip, const LinePart&) {
                 const float of_sums = kernel.narrow.convolve_depthwise(strip);
                 if (activation.kind <= Activation::kClamp) return peak.Raise(of_sums);
                 peak.Raise(kernel.narrow.activate(At(strip.output, strip.pixels.begin, 0), Size(strip.pixels),
                                                   strip.channels, activation.kind, output.scale));
               });
  output.peak = peak.get() * output.scale;
}

}  // namespace torchrun::kernels
