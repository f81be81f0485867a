// What to tell the user about a file that is not a model, or does not run.
#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace torchrun {

// Refuses, without libtorch, a file that is neither a zip archive nor a plan.
void CheckModelFile(const std::string& path);
// Of an archive in none of the formats that run.
Error ExplainOtherArchive(const std::string& path, const std::vector<std::string>& members);
Error UnknownMethod(const std::string& model, const std::string& name, const std::vector<std::string>& names);
// Whether libtorch says that the archive's version is beyond it.
bool IsOfNewerPyTorch(const std::string& message);
// The few lines of a libtorch message that say what went wrong, without its stacks.
std::string Condense(const std::string& message);

}  // namespace torchrun
