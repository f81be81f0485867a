// Changes to a model's code, before any call.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include "lowering/model/graph_walk.h"

namespace torchrun {

// Those of its own methods.
std::vector<GraphPtr> GraphsOf(const torch::jit::Module& module);

// Gives the constant that takes the place of a node's input, if any.
using InputReplacement = std::function<std::optional<c10::IValue>(const Node*, size_t input)>;
// These two return whether they changed anything.
bool ReplaceInputs(const GraphPtr& graph, const InputReplacement& replacement);
// A trace freezes its device into the code.
bool MoveCodeTo(c10::Device device, const torch::jit::Module& module);

// Inlines a method's calls, and drops the code that its modules' training flags rule out. Code for training updates
// statistics, and would look like state.
void InlineForEvaluation(GraphPtr graph, const torch::jit::Module& module);
// Makes a reshape of each view of memory that is only read, where a copy would serve as well.
void LetViewsTakeAnyLayout(const GraphPtr& graph);
std::optional<c10::IValue> AttributeOrConstant(const Value* value, const torch::jit::Module& module);

}  // namespace torchrun
