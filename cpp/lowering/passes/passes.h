// Passes from one graph of operators to another. They match patterns, and know no model.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include "lowering/passes/match.h"

namespace torchrun {

class Method;

// Its inlined graph, simplified, in which all attributes but the state are constants. They share the model's memory.
GraphPtr Freeze(const Method& method);

// Computes once what is computed twice.
void MergeDuplicates(const GraphPtr& graph);

// A trace saves the 2.5 of `x * 2.5` as a float64 tensor, which would widen the result. libtorch's executor undoes
// that.
void UnwrapTracedNumbers(const GraphPtr& graph);

// Drops dropout, and turns in-place operators into pure ones where nothing else can see the write.
void RemoveWrites(const GraphPtr& graph);

// The pure operators that RemoveWrites puts in: torchrun::add, mul and div.
void RegisterArithmetic();

// Drops each `with torch.no_grad()`, which means nothing to a method that does not differentiate.
void DropGradientSwitches(const GraphPtr& graph);

// Drops the casts of float32 to float32.
void DropIdleCasts(const GraphPtr& graph);

// Turns a changed copy of a part of the state, which is then copied back, into a write.
void WriteCachesInPlace(const GraphPtr& graph, const torch::jit::Module& module);

// Gives each layer one spelling, and lets views take any layout.
void PrepareForRewrites(const GraphPtr& graph);

// Spells out the single operators that nn.MultiheadAttention and nn.TransformerEncoderLayer become.
void OpenFusedTransformers(const GraphPtr& graph);

// Folds batch norms, sums and scales into the convolutions before them, except those that may have exact sums.
void FoldIntoConvolutions(const GraphPtr& graph);

// Makes one linear layer of those that share an input, as attention's query, key and value do, and a gated MLP's first
// two. The layout of what the `pinned` accesses to the state give or take stays as it is.
bool MergeSiblingLinears(const GraphPtr& graph, const std::vector<Node*>& pinned,
                         const std::function<bool(const Node*)>& stays_apart);

}  // namespace torchrun
