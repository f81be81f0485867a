// The layers whose weights keep the numbers, scales and zero points that PyTorch gave them.
#pragma once

#include "kernels/own_grid.h"
#include "plan/kind.h"

namespace torchrun::plan {

struct QuantisedLinearLayer {
  int64_t inputs = 0, outputs = 0;
  std::optional<kernels::OwnGrid> grid = {};  // that the input is rounded to
  kernels::Activation activation = {};
  bool residual_is_last = false;
};

// Its inputs are a tensor and, if it adds one, a residual.
KindPtr QuantisedLinear(const QuantisedLinearLayer& layer, std::shared_ptr<const PackedWeights> weights);
KindPtr QuantisedEmbedding(int64_t rows, int64_t features, std::shared_ptr<const PackedWeights> table);

}  // namespace torchrun::plan
