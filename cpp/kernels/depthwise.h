// A convolution with a filter for each channel. 3x3 windows, which nearly all are, have micro-kernels of their own.
#pragma once

#include "kernels/sliding.h"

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
  // From a narrow input, and otherwise as ConvolveToNarrow.
  bool ConvolveToNarrow(const Context& context, const Image& input, const Window& window, const Gain& gain,
                        Narrow& output, const Epilogue& epilogue) const;
  // Whether that multiplies the narrow numbers themselves, and not floats.
  bool MultipliesNarrow(const Narrow& output, const Window& window, const Epilogue& epilogue) const;

 private:
  // As DepthwiseStrip has bytes. Only where those hold every weight exactly.
  struct Words {
    std::vector<int8_t> taps;
    std::vector<float> scales, sums, bias;
  };

  int64_t channels() const { return bias_.size(); }
  bool HasStripsFor(const Window& window, int64_t lanes) const;
  Words PackWords() const;
  void ConvolveNarrow(const Context& context, const Image& input, const Window& window, Narrow& output,
                      const Activation& activation) const;

  std::vector<float> taps_, bias_;
  std::vector<float> zeros_;   // a pixel of the padding, if all weights are finite
  std::vector<float> blocks_;  // of 9 such taps, as DepthwiseStrip has them
  Words words_;
};

}  // namespace torchrun::kernels
