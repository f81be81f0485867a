// Rewrites of a frozen graph. They match patterns of operators, and know no model.
#pragma once

#include <torch/csrc/jit/ir/ir.h>

#include <functional>

#include "optimize/layer.h"

namespace torchrun {

using GraphPtr = std::shared_ptr<torch::jit::Graph>;

// Turns in-place operators into pure ones where that is safe, products with a constant into linear layers,
// and lets views take any layout.
// False if the graph reads strides, so that no tensor's layout may change.
bool PrepareForRewrites(const GraphPtr& graph);

// Makes one linear layer of those that share an input, as attention's query, key and value do.
int MergeSiblingLinears(const GraphPtr& graph);

// Replaces each linear layer and convolution, with the sum and the activation that follow it, by the
// layer that `make` gives for it, if any. The graph does not own the layers.
void FuseLayers(const GraphPtr& graph, const std::function<const Layer*(const LayerSpec&)>& make);

int ReplaceAttention(const GraphPtr& graph);

}  // namespace torchrun
