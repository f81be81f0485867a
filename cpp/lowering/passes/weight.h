// A layer's weight, as the constants that it is made of. Passes that merge or scale weights only note what is to be
// done, so that no second copy of a model's weights exists before they are packed.
#pragma once

#include "lowering/model/graph_walk.h"

namespace torchrun {

struct Weight {
  std::vector<at::Tensor> parts;  // fp32; joined along the first axis
  at::Tensor factor = {};         // broadcasts to the whole; may be undefined

  // Of a constant, or of a node from InsertBefore.
  static std::optional<Weight> Of(const Value* value);
  static bool IsDeferred(const Node* node) { return Is(node, {"torchrun::weight"}); }

  // A node that computes it.
  Value* InsertBefore(Node* user) const;
  std::vector<int64_t> sizes() const;
  at::Tensor Compute() const;
  // With the same view taken of each part, and of the factor.
  Weight Viewed(const std::function<at::Tensor(const at::Tensor&)>& view) const;
};

}  // namespace torchrun
