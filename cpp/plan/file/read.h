#pragma once

#include "plan/file/mapped_file.h"
#include "plan/file/saved_model.h"

namespace torchrun::plan {

// A blank kind of this name that calls libtorch, or null.
using LibtorchKinds = std::function<KindPtr(std::string_view name)>;

// Checks every offset, size and slot. Its tensors and weights point into the file, the first state's too. A standalone
// plan gets none of `libtorch_kinds`.
SavedModel ReadPlan(const kernels::Context& context, const MappedFile& file, const LibtorchKinds& libtorch_kinds);

}  // namespace torchrun::plan
