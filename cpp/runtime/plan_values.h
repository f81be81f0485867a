// Between the values of a saved plan and those of its callers.
#pragma once

#include "plan/file/saved_model.h"
#include "plan/objects.h"

namespace torchrun {

using PlanArguments = std::vector<plan::Value, plan::Recycler<plan::Value, 8>>;

// One for each parameter, checked against its type. Tensors share the caller's memory, and are not writable.
PlanArguments ToPlanArguments(Inputs inputs, const plan::SavedMethod& method);
PlanArguments ToPlanArguments(const kernels::Context& context, const GivenArguments& given,
                              const plan::SavedMethod& method);
// With the outline of its example.
MethodSignature SignatureWithExample(const plan::SavedMethod& method);

// It shares nothing with `value`, and is writable.
plan::Value DeepCopy(const kernels::Context& context, const plan::Value& value);
// A tensor is handed over without a copy unless something else holds its memory.
void AddOutput(const kernels::Context& context, const plan::Value& value, Result& result);

// As --input spells them: "1x128:int64".
std::vector<std::string> DescribeArguments(const PlanArguments& arguments);

}  // namespace torchrun
