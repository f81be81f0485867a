#include "kernels/sliding.h"

namespace torchrun::kernels {
namespace {

// One band would hold all of an image, on one thread. So this takes each line's mean first.
void AverageAll(const Context& context, const Image& input, Narrow& output) {
  const int64_t lines = input.images * input.height, channels = input.channels, line = input.width * channels;
  const Grid grid(context.threads, {lines}, {1}, lines * line * kWorkPerNumber);
  const Floats of_lines(context, lines * channels), means(context, input.images * channels);
  const Floats scratch(context, grid.workers(context) * RoundUp(line, 16));
  grid.Run(context, [&](Range own, Range, int worker) {
    float* const numbers = &scratch[worker * RoundUp(line, 16)];
    const Image image = Image::Dense(numbers, 1, 1, input.width, channels);
    for (int64_t number = own.begin; number < own.end; ++number) {
      input.narrow->Read(context, number * line, line, numbers);
      Pool(context.OnOneThread(), image, {true, {{}, {input.width}}}, {&of_lines[number * channels], channels});
    }
  });
  Pool(context, Image::Dense(of_lines.data(), input.images, 1, input.height, channels), {true, {{}, {input.height}}},
       {means.data(), channels});
  output.peak = output.Write(context, means.data(), 0, input.images * channels);
}

}  // namespace

void Slide(const Context& context, const Image& given, const Sliding& sliding, Out output) {
  Floats transposed;
  const Image input = WithAdjacentChannels(context, given, transposed);
  const Span &down = sliding.window.y, &across = sliding.window.x;
  const Epilogue& epilogue = sliding.epilogue;
  WindowStrip whole = sliding.strip;
  whole.line_stride = down.dilation * input.y_stride;
  whole.x_stride = input.x_stride;
  whole.width = input.width;
  whole.across = across.taps;
  whole.stride = across.stride;
  whole.dilation = across.dilation;
  whole.padding = across.before;
  whole.clamps = epilogue.clamps() && !epilogue.adds_early();
  whole.low = epilogue.activation.low;
  whole.high = epilogue.activation.high;
  ForEachLinePart(context, input, sliding.window, [&](const LinePart& part) {
    const int64_t top = part.y * down.stride - down.before, channel = part.channels.begin;
    Range taps{0, down.taps};
    while (Size(taps) && top + taps.begin * down.dilation < 0) ++taps.begin;
    while (Size(taps) && top + (taps.end - 1) * down.dilation >= input.height) --taps.end;
    WindowStrip strip = whole;
    strip.channels = Size(part.channels);
    if (whole.bias) strip.bias += channel;
    strip.lines = Size(taps);
    strip.input = input.Pixel(part.image, strip.lines ? top + taps.begin * down.dilation : 0, 0) + channel;
    strip.weights = At(whole.weights, taps.begin * across.taps, channel);
    strip.counted_lines =
        std::min(top + down.taps, input.height + sliding.counted_y) - std::max(top, -sliding.counted_y);
    strip.pixels = part.pixels;
    strip.output = At(output, part.first_pixel, channel);
    context.vectors->slide(strip);
    FinishWindows(context, epilogue, output, part);
  });
}

void FinishWindows(const Context& context, const Epilogue& epilogue, Out output, const LinePart& part) {
  const int64_t pixel = part.first_pixel + part.pixels.begin, channel = part.channels.begin;
  const int64_t pixels = Size(part.pixels), channels = Size(part.channels);
  const Out done = At(output, pixel, channel);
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
  const Window& window = pooling.window;
  const bool is_whole = window.y.taps == input.height && window.x.taps == input.width && !window.is_padded();
  if (pooling.averages && is_whole) {
    AverageAll(context, input, output);
  } else {
    SlideInBands(context, input, window, pool, output);
  }
  return output.HasKeptDigits();
}

}  // namespace torchrun::kernels
