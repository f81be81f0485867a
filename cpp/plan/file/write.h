#pragma once

#include "plan/file/saved_model.h"

namespace torchrun::plan {

// With its weights laid out for a CPU that has these features. Throws Unsavable for a step or a value that has no
// spelling. `try_it` finds the file whole, and may then note errors in the model's examples, which are written too.
void WritePlan(const kernels::Context& context, const SavedModel& model, const std::vector<std::string_view>& features,
               const std::string& path, const std::function<void()>& try_it);

}  // namespace torchrun::plan
