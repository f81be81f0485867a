// Passes from one graph of operators to another. They match patterns, and know no model.
#pragma once

#include "optimize/passes/match.h"

namespace torchrun {

// Drops dropout, and turns in-place operators into pure ones where nothing else can see the write.
void RemoveWrites(const GraphPtr& graph);

// Gives each layer one spelling, and lets views take any layout.
void PrepareForRewrites(const GraphPtr& graph);

// Spells out the single operators that nn.MultiheadAttention and nn.TransformerEncoderLayer become.
void OpenFusedTransformers(const GraphPtr& graph);

// Makes one linear layer of those that share an input, as attention's query, key and value do.
bool MergeSiblingLinears(const GraphPtr& graph);

}  // namespace torchrun
