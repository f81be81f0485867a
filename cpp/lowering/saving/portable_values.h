// Between libtorch's values and those of a saved plan, whose containers are its own. No tensor is copied.
#pragma once

#include <ATen/core/ivalue.h>

#include "plan/objects.h"

namespace torchrun {

// What a plan has no form for, such as a sparse tensor, stays an object that only libtorch can read.
plan::Value Portable(const c10::IValue& value);
// The same, with each tensor as an ordinary one of a type that callers can take.
plan::Value PortableAnswer(const c10::IValue& value);
// The type tells a list's items, a real from an integer, and a device or an enum from text.
c10::IValue ForLibtorch(const plan::Value& value, const c10::TypePtr& type);

}  // namespace torchrun
