#pragma once

#include <torch/csrc/jit/ir/ir.h>

namespace torchrun {

// In program order, into branches and loops.
template <typename Visit>
void ForEachNode(torch::jit::Block* block, const Visit& visit) {
  for (torch::jit::Node* node : block->nodes()) {
    visit(node);
    for (torch::jit::Block* inner : node->blocks()) ForEachNode(inner, visit);
  }
}

}  // namespace torchrun
