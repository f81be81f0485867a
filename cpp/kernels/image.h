// Images, the windows that slide over them, and copies between layouts. Outputs are always channels-last.
#pragma once

#include "kernels/narrow.h"

namespace torchrun::kernels {

struct Image {
  const float* data;
  int64_t images, height, width, channels;
  int64_t image_stride, y_stride, x_stride, channel_stride = 1;
  const Narrow* narrow = nullptr;  // in the place of `data`, for the few functions that say they take it

  static Image Dense(const float* data, int64_t images, int64_t height, int64_t width, int64_t channels) {
    return {data, images, height, width, channels, height * width * channels, width * channels, channels};
  }
  // Each row is an image of one pixel.
  static Image OfRows(In rows, int64_t count, int64_t columns) {
    return {rows.data, count, 1, 1, columns, rows.stride, rows.stride, rows.stride};
  }

  int64_t pixels() const { return images * height * width; }
  const float* Pixel(int64_t image, int64_t y, int64_t x) const {
    return data + image * image_stride + y * y_stride + x * x_stride;
  }
};

// A window along one axis.
struct Span {
  int64_t taps = 1, stride = 1, dilation = 1, before = 0, after = 0;  // the last two are padding

  int64_t reach() const { return (taps - 1) * dilation + 1; }
  int64_t Outputs(int64_t inputs) const {
    const int64_t room = inputs + before + after - reach();
    return room < 0 ? 0 : stride == 1 ? room + 1 : room / stride + 1;
  }
};

struct Window {
  Span y, x;

  int64_t taps() const { return y.taps * x.taps; }
  bool is_padded() const { return y.before || y.after || x.before || x.after; }
};

// to[column][row] = from[row][column]
void Transpose(In from, int64_t rows, int64_t columns, Out to);
// Part of one line, into a row for each pixel.
void CopyPixels(const Context& context, const Image& image, int64_t line, Range pixels, Out to);
// The same, with zeros from the last channel to the next row.
void CopyPaddedPixels(const Context& context, const Image& image, int64_t line, Range pixels, Out to);
void CopyImage(const Context& context, const Image& image, Out to);
// The image itself if its channels are adjacent, else a copy that `storage` keeps.
Image WithAdjacentChannels(const Context& context, const Image& image, Floats& storage);
// Upsampling to the nearest pixel, by whole factors.
void RepeatPixels(const Context& context, const Image& image, int64_t down, int64_t across, float* to);

}  // namespace torchrun::kernels
