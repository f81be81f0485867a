// The operators that a model names, whether or not a call gets to them. A trimmed bundle keeps these.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include "lowering/model/graph_walk.h"

namespace torchrun {

// Sorted, and without overloads. A sparse, nested or quantised tensor counts as the operator that makes one.
std::vector<std::string> OperatorsOf(const torch::jit::Module& module);
std::vector<std::string> OperatorsOf(const GraphPtr& graph);

// For a node behind which C++ runs operators.
std::vector<std::string> OperatorsDeclaredBy(const Node* node);
void DeclareOperators(Node* node, std::vector<std::string> names);

}  // namespace torchrun
