// What a node of a linear layer or a convolution says of it.
#pragma once

#include "lowering/passes/weight.h"
#include "plan/steps/dense.h"

namespace torchrun {

struct Dense {
  Weight weight;  // a filter for each output channel
  at::Tensor bias;
  plan::DenseLayer layer = {};
  bool is_transposed = false;
  std::array<int64_t, 2> output_padding = {};
};

// Nothing unless its weights and its window are constants that the kernels take.
std::optional<Dense> ReadDense(const Node* node);

}  // namespace torchrun
