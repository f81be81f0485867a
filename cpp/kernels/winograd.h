// A 3x3 convolution of stride 1 by Winograd's F(4x4, 3x3) or F(2x2, 3x3).
// See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", 2015.
#pragma once

#include "kernels/gemm.h"
#include "kernels/winograd_rule.h"

namespace torchrun::kernels {

class Winograd {
 public:
  // It multiplies on the kernel of `direct`, which must outlive this. That is one of floats, or with a `side` of 2, one
  // of 16 bits.
  Winograd(const Context& context, const Weights& direct, int side);

  int64_t bytes() const { return points_.bytes(); }

  void Convolve(const Context& context, const Image& input, const Window& window, Out output,
                const Epilogue& epilogue) const;

 private:
  template <int kSide>
  void TransformPanels(const Context& context);
  void TransformNarrow(const Context& context);

  const Weights& direct_;
  const int side_;
  Panels points_;
  Memory memory_;
  std::optional<Weights> narrow_points_;
  std::vector<float> zeros_;  // a pixel of the padding
};

}  // namespace torchrun::kernels
