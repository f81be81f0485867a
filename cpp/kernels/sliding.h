// Windows of any size that treat each channel alone: pooling, and the general case of depthwise convolution.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

// What is done with each window.
struct Sliding {
  Window window;
  WindowStrip strip;  // its kind, what an average counts across, and the weights and the bias of all channels
  int64_t counted_y = 0;
  Epilogue epilogue = {};
};

void Slide(const Context& context, const Image& input, const Sliding& sliding, Out output);

// Some pixels of a line of the output, in some of their channels.
struct LinePart {
  int64_t image, y, first_pixel;  // the last is that of the whole line, through all images
  Range pixels, channels;
};

// Calls work(part) until the output is covered, on all threads.
template <typename Work>
void ForEachLinePart(const Context& context, const Image& input, const Window& window, const Work& work) {
  const int64_t height = window.y.Outputs(input.height), width = window.x.Outputs(input.width);
  const int64_t pixels = input.images * height * width;
  // Pixels are cut first, at the ends of lines where there are enough.
  const int64_t unit = input.images * height >= 8 * context.threads ? width : 4;
  ForEachBlock(context, {pixels, unit, INT64_MAX, input.channels}, {input.channels, kTapChannels},
               pixels * input.channels * (4 * window.taps() + kWorkPerNumber), [&](Range own, Range channels) {
                 const int64_t line = own.begin / width;
                 LinePart part{line / height, line % height, line * width, {}, channels};
                 for (; part.first_pixel < own.end; part.first_pixel += width) {
                   part.pixels = {std::max<int64_t>(0, own.begin - part.first_pixel),
                                  std::min(width, own.end - part.first_pixel)};
                   work(part);
                   if (++part.y == height) {
                     part.y = 0;
                     ++part.image;
                   }
                 }
               });
}

// Like Finish, after a strip that adds no residual, and so has clamped only if there is none to add first.
void FinishWindows(const Context& context, const Epilogue& epilogue, Out output, const LinePart& part);

// From a narrow input, a band of lines at a time, which passes through floats in the cache.
// slide(band, window, first pixel, output) fills the band's floats on the calling thread.
template <typename SlideBand>
void SlideInBands(const Context& context, const Image& input, const Window& window, const SlideBand& slide,
                  Narrow& output) {
  constexpr int64_t kBandNumbers = 32 << 10;
  const Span& down = window.y;
  const int64_t height = down.Outputs(input.height), width = window.x.Outputs(input.width);
  const int64_t input_line = input.width * input.channels, output_line = width * input.channels;
  // Bands overlap, and so read some lines twice.
  const int64_t most_lines = std::max<int64_t>(4, kBandNumbers / (down.stride * input_line + output_line));
  const Grid grid(context.threads, {input.images, 1, 1}, {height, 1, most_lines},
                  input.images * height * output_line * (4 * window.taps() + kWorkPerNumber));
  const int64_t lines = std::min(height, most_lines);
  const int64_t input_room = RoundUp(std::min(input.height, (lines - 1) * down.stride + down.reach()) * input_line, 16);
  const int64_t own = input_room + RoundUp(lines * output_line, 16);
  const Floats scratch(context, grid.workers(context) * own);
  SharedPeak peak;
  grid.Run(context, [&](Range image, Range band, int worker) {
    float *const numbers = scratch.data() + worker * own, *const results = numbers + input_room;
    const int64_t top = band.begin * down.stride - down.before,
                  bottom = top + (Size(band) - 1) * down.stride + down.reach();
    const int64_t first = std::clamp<int64_t>(top, 0, input.height), end = std::clamp(bottom, first, input.height);
    input.narrow->Read(context, (image.begin * input.height + first) * input_line, (end - first) * input_line, numbers);
    Window own_window = window;
    own_window.y.before = std::clamp(first, top, bottom) - top;
    own_window.y.after = bottom - top - own_window.y.before - (end - first);
    const int64_t pixel = (image.begin * height + band.begin) * width;
    slide(Image::Dense(numbers, 1, end - first, input.width, input.channels), own_window, pixel,
          Out{results, input.channels});
    peak.Raise(output.Write(context, results, pixel * input.channels, Size(band) * output_line));
  });
  output.peak = peak.get();
}

struct Pooling {
  bool averages;
  Window window;
  // What an average divides by: the taps within the image and this much padding.
  int64_t counted_y = 0, counted_x = 0;
};

void Pool(const Context& context, const Image& input, const Pooling& pooling, Out output);
// From a narrow input. Bytes must have their grid. False, with nothing of use written, if the result does not suit
// halves.
bool PoolToNarrow(const Context& context, const Image& input, const Pooling& pooling, Narrow& output);

}  // namespace torchrun::kernels
