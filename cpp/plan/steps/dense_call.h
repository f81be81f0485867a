// One call of a linear layer or a convolution: which kernel and method it takes, and in which numbers.
#pragma once

#include "plan/steps/dense.h"

namespace torchrun::plan {

struct DenseWork {
  Tensor input, output;  // with a batch axis
  std::optional<Tensor> residual;
  bool is_unbatched;
};

void RunDense(const DenseLayer& layer, const PackedWeights& weights, const Narrowing& narrowing, const DenseWork& work,
              Call& call);

}  // namespace torchrun::plan
