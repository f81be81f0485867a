// Fits what a caller gives to a method's schema.
#pragma once

#include <ATen/core/function_schema.h>

#include "lowering/model/convert.h"

namespace torchrun {

// The arguments of a method, without `self`. The schema gives lists and dicts their types.
Stack ToArguments(Inputs inputs, const c10::FunctionSchema& schema);
// Those that are not given take their defaults, up to the last that is.
Stack WithDefaults(std::vector<std::optional<c10::IValue>> given, const c10::FunctionSchema& schema);
size_t IndexOfArgument(const c10::FunctionSchema& schema, const std::string& name);
// A device or a member of an enumeration, where `type` asks for one. Otherwise the text itself.
c10::IValue FromText(const std::string& text, const c10::TypePtr& type);

}  // namespace torchrun
