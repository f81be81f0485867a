// Passes from a frozen graph to another of libtorch's operators. They match patterns, and know no model.
#pragma once

#include "optimize/passes/match.h"

namespace torchrun {

// Turns in-place operators into pure ones where that is safe.
void RemoveWrites(const GraphPtr& graph);

// Removes writes, gives each layer one spelling, and lets views take any layout.
// False if the graph reads strides, so that no tensor's layout may change.
bool PrepareForRewrites(const GraphPtr& graph);

// Spells out the single operators that nn.MultiheadAttention and nn.TransformerEncoderLayer become.
bool OpenFusedTransformers(const GraphPtr& graph);

// Makes one linear layer of those that share an input, as attention's query, key and value do.
bool MergeSiblingLinears(const GraphPtr& graph);

}  // namespace torchrun
