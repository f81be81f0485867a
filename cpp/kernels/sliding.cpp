#include "kernels/sliding.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kSlidingChannels = 16, kSlidingPixels = 4;

}  // namespace

void Slide(const Context& context, const Image& given, const Sliding& sliding, Out output) {
  const Window& window = sliding.window;
  const WindowStrip& whole = sliding.strip;
  const Epilogue& epilogue = sliding.epilogue;
  const int64_t counted_y = sliding.counted_y;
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

      const int64_t first = line * width + strip.pixels.begin;
      FinishWindows(context, epilogue, At(output, first, channels.begin), first, channels.begin, Size(strip.pixels),
                    strip.channels);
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

void FinishWindows(const Context& context, const Epilogue& epilogue, Out done, int64_t pixel, int64_t channel,
                   int64_t pixels, int64_t channels) {
  if (epilogue.adds_early()) {
    context.vectors->add(AsInput(done), At(epilogue.residual, pixel, channel), done, pixels, channels);
    if (epilogue.clamps()) context.vectors->activate(AsInput(done), done, pixels, channels, epilogue.activation);
  }
  Finish(context, epilogue, done, pixel, channel, pixels, channels);
}

void Pool(const Context& context, const Image& input, const Pooling& pooling, Out output) {
  WindowStrip strip{};
  strip.kind = pooling.averages ? WindowStrip::kAverage : WindowStrip::kMaximum;
  strip.counted = {-pooling.counted_x, input.width + pooling.counted_x};
  Slide(context, input, {pooling.window, strip, pooling.counted_y}, output);
}

bool PoolToNarrow(const Context& context, const Image& input, const Pooling& pooling, Narrow& output) {
  // With dilation, a window may hold nothing but padding, whose maximum is minus infinity.
  if (pooling.window.y.dilation > 1 || pooling.window.x.dilation > 1 || !output.MakeRoomFor(input.narrow->peak))
    return false;
  const auto pool = [&](const Image& band, const Window& window, int64_t, Out results) {
    Pool(context.OnOneThread(), band, {pooling.averages, window, pooling.counted_y, pooling.counted_x}, results);
  };
  SlideInBands(context, input, pooling.window, pool, output);
  return output.HasKeptDigits();
}

}  // namespace torchrun::kernels
