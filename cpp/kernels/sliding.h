// Windows that treat each channel alone: depthwise convolution and pooling.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

class Depthwise {
 public:
  // Each image of `filters` has one channel, and serves that channel of the input.
  Depthwise(const Image& filters, const float* bias);

  // Tap by tap, a number for each channel.
  const std::vector<float>& taps() const { return taps_; }
  const std::vector<float>& bias() const { return bias_; }

  void Convolve(const Context& context, const Image& input, const Window& window, Out output,
                const Epilogue& epilogue) const;

 private:
  std::vector<float> taps_, bias_;
};

struct Pooling {
  bool averages;
  Window window;
  // What an average divides by: the taps within the image and this much padding.
  int64_t counted_y = 0, counted_x = 0;
};

void Pool(const Context& context, const Image& input, const Pooling& pooling, Out output);

}  // namespace torchrun::kernels
