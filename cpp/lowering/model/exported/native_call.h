// C++ that a graph calls. The module holds it as an attribute, so it lives as long as any copy of the graph does.
// Such a module cannot be saved.
#pragma once

#include "lowering/model/format.h"
#include "lowering/model/graph_walk.h"

namespace torchrun {

// Its results are taken to be new memory, and its inputs to be left as they are.
using NativeFunction = std::function<torch::jit::Stack(at::ArrayRef<c10::IValue>)>;

// It inserts at the graph's insertion point.
Node* InsertNativeCall(torch::jit::Module& module, torch::jit::Graph& graph, NativeFunction function,
                       at::ArrayRef<Value*> inputs, const std::vector<c10::TypePtr>& results);

}  // namespace torchrun
