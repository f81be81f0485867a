// Between libtorch's types and values, and those in which arguments are described and made.
#pragma once

#include "base/inputs/signature.h"
#include "lowering/model/convert.h"

namespace torchrun {

ValueType Described(const c10::TypePtr& type);
// Any, for one that did not come from libtorch and has no simple spelling.
c10::TypePtr LibtorchType(const ValueType& type);
// Its tensors have no values.
Given Outlined(const c10::IValue& example);
// `example` is read only if `given` stands for it.
c10::IValue ValueOf(const Given& given, const c10::IValue& example = {});
// A string, a device or a member of an enum.
c10::IValue FromText(const std::string& text, const c10::TypePtr& type);

}  // namespace torchrun
