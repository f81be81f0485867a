// Operators whose schema has stayed the same since this SDK's libtorch, and whose answers have not.
#pragma once

#include <ATen/core/stack.h>

#include <set>

#include "lowering/model/graph_walk.h"
#include "lowering/model/release.h"

namespace torchrun {

using ElementTypes = std::set<at::ScalarType>;

// One call of this SDK's own operator, whose arguments may be changed first.
struct OldCall {
  const c10::FunctionSchema& schema;
  torch::jit::Operation operation;
  torch::jit::Stack arguments;

  // None, if the operator has no such argument.
  const c10::IValue& operator[](std::string_view name) const;
  void Set(std::string_view name, c10::IValue value);
  torch::jit::Stack Run();
};

struct OperatorChange {
  Release since;          // the first release that is known to have it
  const char* operators;  // of aten, with spaces between
  ElementTypes types;     // It concerns a call with a tensor of one of these. None stands for all.
  torch::jit::Stack (*answer)(OldCall&);
  // For operators that rewrites look for or that most models have, which stay as they are unless there is a reason.
  bool (*concerns)(const Node*) = nullptr;
  // Where the old answer was meant too, and was no fault: the advice for a call whose answers differ, or else null.
  const char* (*doubt)(const OldCall&) = nullptr;
};

const std::vector<OperatorChange>& Changes();

}  // namespace torchrun
