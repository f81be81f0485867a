// Convolutions and windows by plain loops in float64, for the cases to hold the kernels against.
#pragma once

#include "kernels/check/trial.h"
#include "kernels/sliding.h"

namespace torchrun::kernels {

struct Sum {
  double value = 0, squares = 0, terms = 0;
};

inline Sum SumAt(const Image& input, const Window& window, const Image& filters, int64_t groups, int64_t pixel,
                 int64_t filter) {
  const int64_t height = window.y.Outputs(input.height), width = window.x.Outputs(input.width);
  const int64_t first_channel = filter / (filters.images / groups) * filters.channels;
  Sum sum;
  for (int64_t i = 0; i < filters.height; ++i) {
    for (int64_t j = 0; j < filters.width; ++j) {
      const int64_t y = pixel / width % height * window.y.stride - window.y.before + i * window.y.dilation;
      const int64_t x = pixel % width * window.x.stride - window.x.before + j * window.x.dilation;
      if (y < 0 || y >= input.height || x < 0 || x >= input.width) continue;
      const float *left = input.Pixel(pixel / width / height, y, x), *right = filters.Pixel(filter, i, j);
      for (int64_t c = 0; c < filters.channels; ++c) {
        const double term =
            double{left[(first_channel + c) * input.channel_stride]} * right[c * filters.channel_stride];
        sum.value += term;
        sum.squares += term * term;
      }
      sum.terms += filters.channels;
    }
  }
  return sum;
}

template <typename Change>
void ChangeEach(const Image& image, const Change& change) {
  for (int64_t pixel = 0; pixel < image.pixels(); ++pixel) {
    const int64_t line = pixel / image.width, number = line / image.height;
    auto* values = const_cast<float*>(image.Pixel(number, line % image.height, pixel % image.width));
    for (int64_t c = 0; c < image.channels; ++c) change(values[c * image.channel_stride], number);
  }
}

// Calls visit(value, i, j) for each tap of a window that is inside the image, and returns those within the padding.
template <typename Visit>
int64_t VisitWindow(const Image& input, const Pooling& p, int64_t pixel, int64_t channel, const Visit& visit) {
  const Window& w = p.window;
  const int64_t height = w.y.Outputs(input.height), width = w.x.Outputs(input.width);
  int64_t counted = 0;
  for (int64_t i = 0; i < w.y.taps; ++i) {
    for (int64_t j = 0; j < w.x.taps; ++j) {
      const int64_t y = pixel / width % height * w.y.stride - w.y.before + i * w.y.dilation;
      const int64_t x = pixel % width * w.x.stride - w.x.before + j * w.x.dilation;
      counted +=
          y >= -p.counted_y && y < input.height + p.counted_y && x >= -p.counted_x && x < input.width + p.counted_x;
      if (y >= 0 && y < input.height && x >= 0 && x < input.width)
        visit(double{input.Pixel(pixel / width / height, y, x)[channel * input.channel_stride]}, i, j);
    }
  }
  return counted;
}

inline int64_t OutputPixels(const Image& input, const Window& window) {
  return input.images * window.y.Outputs(input.height) * window.x.Outputs(input.width);
}

// As depthwise strips take them.
inline Window AnyThreeByThree(Trial& t) {
  const auto span = [&](int64_t dilation) {
    return Span{3, t.Between(1, 2), dilation, t.Between(0, 2), t.Between(0, 2)};
  };
  return {span(t.Between(1, 2)), span(1)};
}

}  // namespace torchrun::kernels
