// A trace freezes the device and the training flag into the model's code. These undo that, before any call.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include "model/graph_walk.h"

namespace torchrun {

// Each returns whether it changed anything.
bool MoveCodeTo(c10::Device device, const torch::jit::Module& module);
bool LeaveTracedTrainingMode(const torch::jit::Module& module);
// Whether the module is in training mode, and this inlined method of it acts otherwise for that.
bool IsInTraining(const torch::jit::Module& module, const GraphPtr& graph);

// Inlines a method's calls, and drops its code for training, which updates statistics and would look like state.
void InlineForEvaluation(GraphPtr graph, const torch::jit::Module& module);
// Makes a reshape of each view of memory that is only read, where a copy would serve as well.
void LetViewsTakeAnyLayout(const GraphPtr& graph);
std::optional<c10::IValue> AttributeOrConstant(const Value* value, const torch::jit::Module& module);

}  // namespace torchrun
