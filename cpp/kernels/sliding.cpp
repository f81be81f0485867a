#include "kernels/sliding.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kSlidingChannels = 16, kSlidingPixels = 4;

// `whole` has the strip's kind, and its weights and bias for all channels.
void SlideOver(const Context& context, const Image& given, const Window& window, const WindowStrip& whole,
               int64_t counted_y, Out output, const Epilogue& epilogue) {
  Floats transposed;
  const Image input = WithAdjacentChannels(context, given, transposed);
  const Span &down = window.y, &across = window.x;
  const int64_t height = down.Outputs(input.height), width = across.Outputs(input.width);
  const int64_t pixels = input.images * height * width;
  const auto run = [&](Range own, Range channels) {
    WindowStrip strip = whole;
    strip.line_stride = down.dilation * input.y_stride;
    strip.x_stride = input.x_stride;
    strip.width = input.width;
    strip.across = across.taps;
    strip.stride = across.stride;
    strip.dilation = across.dilation;
    strip.padding = across.before;
    strip.channels = Size(channels);
    if (whole.bias) strip.bias += channels.begin;
    strip.clamps = epilogue.clamps() && !epilogue.adds_early();
    strip.low = epilogue.activation.low;
    strip.high = epilogue.activation.high;
    int64_t line = own.begin / width, image = line / height, y = line % height;
    for (; line * width < own.end; ++line) {
      const int64_t top = y * down.stride - down.before;
      Range taps{0, down.taps};
      while (Size(taps) && top + taps.begin * down.dilation < 0) ++taps.begin;
      while (Size(taps) && top + (taps.end - 1) * down.dilation >= input.height) --taps.end;
      strip.lines = Size(taps);
      strip.input = input.Pixel(image, strip.lines ? top + taps.begin * down.dilation : 0, 0) + channels.begin;
      strip.weights = At(whole.weights, taps.begin * across.taps, channels.begin);
      strip.counted_lines = std::min(top + down.taps, input.height + counted_y) - std::max(top, -counted_y);
      strip.pixels = {std::max<int64_t>(0, own.begin - line * width), std::min(width, own.end - line * width)};
      strip.output = At(output, line * width, channels.begin);
      context.vectors->slide(strip);

      const int64_t first = line * width + strip.pixels.begin, count = Size(strip.pixels);
      const Out done = At(output, first, channels.begin);
      if (epilogue.adds_early()) {
        context.vectors->add(AsInput(done), At(epilogue.residual, first, channels.begin), done, count, strip.channels);
        if (epilogue.clamps())
          context.vectors->activate(AsInput(done), done, count, strip.channels, epilogue.activation);
      }
      Finish(context, epilogue, done, first, channels.begin, count, strip.channels);
      if (++y == height) {
        y = 0;
        ++image;
      }
    }
  };
  // Pixels are cut first, at the ends of lines where there are enough.
  const int64_t unit = input.images * height >= 8 * context.threads ? width : kSlidingPixels;
  ForEachBlock(context, {pixels, unit, INT64_MAX, input.channels}, {input.channels, kSlidingChannels},
               pixels * input.channels * (4 * window.taps() + kWorkPerNumber), run);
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
}

void Depthwise::Convolve(const Context& context, const Image& input, const Window& window, Out output,
                         const Epilogue& epilogue) const {
  WindowStrip strip{};
  strip.kind = WindowStrip::kConvolve;
  strip.weights = {taps_.data(), input.channels};
  strip.bias = bias_.data();
  SlideOver(context, input, window, strip, 0, output, epilogue);
}

void Pool(const Context& context, const Image& input, const Pooling& pooling, Out output) {
  WindowStrip strip{};
  strip.kind = pooling.averages ? WindowStrip::kAverage : WindowStrip::kMaximum;
  strip.counted = {-pooling.counted_x, input.width + pooling.counted_x};
  SlideOver(context, input, pooling.window, strip, pooling.counted_y, output, {});
}

}  // namespace torchrun::kernels
