// Operators that a model may use and this SDK's libtorch lacks.
#pragma once

#include <string>

#include "lowering/model/release.h"

namespace torchrun {

// Registers those that others express exactly. An exported graph's NAMESPACE::NAME is then torchrun::NAME.
void RegisterSubstitutes();
// Whether it is registered only so that scripts which never reach it can load.
bool IsOnlyDeclared(const std::string& name);

// `name` is NAMESPACE::NAME, and perhaps .OVERLOAD. `saved_by` is the release that wrote the file, where it says.
Error UnknownOperator(const std::string& path, const std::string& name, const std::string& saved_by = "");

}  // namespace torchrun
