// A layer's weight, as the constants that it is made of. Passes that merge or scale weights only note what is to be
// done, so that no second copy of a model's weights exists before they are packed.
#pragma once

#include <numeric>

#include "lowering/model/graph_walk.h"

namespace torchrun {

struct Weight {
  std::vector<at::Tensor> parts;  // fp32, joined along the first axis; or one of int8, if it is quantised
  at::Tensor factor = {};         // broadcasts to the whole; may be undefined
  // A quantised one is (part - zero_point) * scale. These are fp32, with the part's axes and a number for each block
  // of it. Zero points that are all 0 are undefined.
  at::Tensor scale = {}, zero_point = {};

  // Of a constant, or of a node from InsertBefore.
  static std::optional<Weight> Of(const Value* value);
  static bool IsDeferred(const Node* node) { return Is(node, {"torchrun::weight"}); }

  // A node that computes it.
  Value* InsertBefore(Node* user) const;
  std::vector<int64_t> sizes() const;
  bool is_quantised() const { return scale.defined(); }
  // Of a quantised matrix: the runs of each row that have one scale and one zero point.
  int64_t groups() const { return std::lcm(scale.size(1), zero_point.defined() ? zero_point.size(1) : 1); }
  // In fp32.
  at::Tensor Compute() const;
  // Each filter's, if it is int8 times that. Otherwise undefined.
  at::Tensor Scales() const;
  // With the same view taken of each of its tensors.
  Weight Viewed(const std::function<at::Tensor(const at::Tensor&)>& view) const;
};

}  // namespace torchrun
