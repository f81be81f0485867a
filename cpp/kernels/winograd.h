// A 3x3 convolution of stride 1 by Winograd's F(4x4, 3x3): a quarter of the multiplications, in fp32.
// See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", 2015.
#pragma once

#include "kernels/product.h"

namespace torchrun::kernels {

class Winograd {
 public:
  static bool Suits(const Window& window, int64_t channels, int64_t filters);
  // With few patches, reading the fourfold weights takes longer than the arithmetic saved.
  static bool PaysFor(int64_t images, int64_t height, int64_t width);

  // `direct` must outlive this.
  Winograd(const Context& context, const Weights& direct);

  void Convolve(const Context& context, const Image& input, const Window& window, Out output,
                const Epilogue& epilogue) const;

 private:
  const Panels& direct_;
  Panels points_;
  Memory memory_;
};

}  // namespace torchrun::kernels
