// A step of a saved plan that calls one of libtorch's operators by name.
#pragma once

#include "lowering/model/graph_walk.h"
#include "plan/kind.h"

namespace torchrun {

constexpr char kLibtorchOperator[] = "libtorch";  // the kind's name

// With the node's inputs and outputs. Null unless a name finds that operator in any process, its answer does not depend
// on a layout, and it changes nothing but the items of tensors.
plan::KindPtr LibtorchOperatorOf(const Node* node);
plan::KindPtr BlankLibtorchOperator();

}  // namespace torchrun
