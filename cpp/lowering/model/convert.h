// Between the C interface's values and libtorch's.
#pragma once

#include <ATen/core/ivalue.h>
#include <ATen/core/stack.h>

#include "base/inputs/signature.h"

namespace torchrun {

using Stack = torch::jit::Stack;

at::ScalarType ScalarTypeNamed(const std::string& name);
std::string NameOf(at::ScalarType type);
// Shares the value's memory.
at::Tensor BorrowTensor(const torchrun_value& value);

// A tensor is handed over without a copy unless the model or the caller still holds its memory.
void AddOutput(const c10::IValue& value, Result& result);

// Quantised and sparse tensors, and those on a device, as ordinary ones.
at::Tensor AsDense(const at::Tensor& tensor);
// Dense, on the CPU, and of a torchrun_dtype.
at::Tensor ForCaller(const at::Tensor& tensor);
// The same numbers, dense, with these axes from the outermost in memory.
at::Tensor InAxisOrder(const at::Tensor& tensor, at::IntArrayRef axes);
// The same tree, with `change` applied to each tensor.
c10::IValue MapTensors(const c10::IValue& value, const std::function<at::Tensor(const at::Tensor&)>& change);
// Values that shared memory still do.
Stack DeepCopy(const Stack& values);
// As --input spells them: "1x128:int64".
std::vector<std::string> DescribeArguments(const Stack& arguments);

}  // namespace torchrun
