// What to tell the user about a file that is not a TorchScript model, or does not run.
#pragma once

#include <string>

#include "common/error.h"

namespace torchrun {

// Refuses, without libtorch, a file that cannot be a TorchScript archive.
void CheckModelFile(const std::string& path);
// `message` is libtorch's.
Error ExplainLoadFailure(const std::string& path, const std::string& message, const std::string& torch_version);
// The few lines of a libtorch message that say what went wrong, without its stacks.
std::string Condense(const std::string& message);

}  // namespace torchrun
