// A linear layer or a convolution, and what is fused behind it. Its inputs are a tensor and, if it adds one, a
// residual.
#pragma once

#include "kernels/convolution.h"
#include "plan/narrowing.h"

namespace torchrun::plan {

struct DenseLayer {
  int64_t inputs = 0, outputs = 0;  // features, or channels
  int rank = 0;                     // of a convolution's batched input; 0 for a linear layer
  kernels::Window window = {};      // a 1-D convolution's has a height of 1
  int64_t groups = 1;
  kernels::Activation activation = {};
  bool residual_is_last = false;
  kernels::Quantisation quantisation = {};           // a fixed one takes its scale from the input
  std::optional<kernels::ByteGrid> input_grid = {};  // on which its input is known to lie
  kernels::Gain gain = {};                           // read only where it gives halves
  bool allows_winograd = false;                      // for the inputs that it pays for

  bool is_depthwise() const { return rank && groups > 1 && groups == outputs && groups == inputs; }
  // Nothing if a tensor of these sizes does not fit. A convolution's have a batch axis.
  std::optional<Axes> OutputSizes(const Axes& input) const;
  // Of its output, and of an input that is narrow.
  Tensor LayoutOf(const Axes& sizes) const { return rank ? Tensor::ChannelsLast(sizes) : Tensor::Dense(sizes); }
  std::string Takes() const;
  // Its sizes, its window and its activation.
  void Spell(Fields& fields);
  // As reports show a GEMM in this precision.
  const char* OperationIn(Precision precision) const;
};

KindPtr Dense(const DenseLayer& layer, std::shared_ptr<const PackedWeights> weights);

}  // namespace torchrun::plan
