// Finds the general step for a node, by its operator's name and those of its arguments.
#pragma once

#include "lowering/model/graph_walk.h"
#include "plan/kind.h"

namespace torchrun {

struct BoundOperator {
  plan::KindPtr kind;
  std::vector<Value*> inputs;  // null is None
};

std::optional<BoundOperator> BindOperator(Node* node);

}  // namespace torchrun
