// The operators that an imported graph has beside libtorch's. A module that was saved with them needs them to load.
#pragma once

#include "lowering/model/exported/contract.h"
#include "lowering/model/graph_walk.h"

namespace torchrun::exported {

void RegisterOwnOperators();

// These insert at the graph's insertion point, and hold only text, so that the graph can be saved. As an assertion's, a
// failure leaves the interpreter as a JITException.
Node* InsertCheck(torch::jit::Graph& graph, const Contract& contract, at::ArrayRef<Value*> arguments);
// Calls an operator that has no result, and may throw.
Node* InsertCheck(torch::jit::Graph& graph, const c10::OperatorName& name, at::ArrayRef<Value*> arguments);
void InsertAssertion(torch::jit::Graph& graph, Value* holds, const std::string& message);

}  // namespace torchrun::exported
