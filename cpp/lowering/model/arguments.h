// Fits what a caller gives to a method's schema.
#pragma once

#include <ATen/core/function_schema.h>

#include "lowering/model/convert.h"

namespace torchrun {

// The arguments of a method, without `self`. The schema gives lists and dicts their types.
Stack ToArguments(Inputs inputs, const c10::FunctionSchema& schema);
// One tree, whose tensors share its memory.
c10::IValue ValueOfType(Inputs inputs, const c10::TypePtr& type);
// Those that are not given take their defaults, up to the last that is.
Stack WithDefaults(std::vector<std::optional<c10::IValue>> given, const c10::FunctionSchema& schema);
// Its name, and its parameters without `self`.
MethodSignature SignatureOf(const c10::FunctionSchema& schema);

}  // namespace torchrun
