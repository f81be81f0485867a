// Between libtorch's values and a plan's. No tensor is copied.
#pragma once

#include <ATen/core/ivalue.h>

#include "plan/value.h"

namespace torchrun {

plan::Value ToPlan(c10::IValue value);
// A step's own tensor belongs to libtorch from then on.
c10::IValue ToLibtorch(const plan::Value& value);

// Whether it is an object that came from libtorch.
bool IsLibtorchs(const plan::Value& value);
std::optional<plan::Tensor> ViewOf(const at::Tensor& tensor);

}  // namespace torchrun
