// A 3x3 convolution of stride 1 by Winograd's F(4x4, 3x3): a quarter of the multiplications, in fp32.
// See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", 2015.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

class Winograd {
 public:
  static constexpr int64_t kPatchPoints = 36;
  static constexpr int64_t kChannelMultiple = 16;  // whole vectors, on every CPU

  static bool SuitsWidth(int64_t count) { return count >= kChannelMultiple && count % kChannelMultiple == 0; }
  static bool Suits(const Window& window, int64_t channels, int64_t filters) {
    const auto is_plain = [](const Span& span) { return span.taps == 3 && span.stride == 1 && span.dilation == 1; };
    return is_plain(window.y) && is_plain(window.x) && SuitsWidth(channels) && SuitsWidth(filters);
  }
  // With few patches, reading the fourfold weights takes longer than the arithmetic saved.
  static bool PaysFor(int64_t images, int64_t height, int64_t width) {
    const int64_t patches = images * DivideUp(height, 4) * DivideUp(width, 4);
    return patches >= 9 && images * height * width >= 6 * patches;
  }

  // `direct` must outlive this.
  Winograd(const Context& context, const Weights& direct);

  void Convolve(const Context& context, const Image& input, const Window& window, Out output,
                const Epilogue& epilogue) const;

 private:
  const Panels& direct_;
  Panels points_;
  Memory memory_;
  std::vector<float> zeros_;  // a pixel of the padding
};

}  // namespace torchrun::kernels
