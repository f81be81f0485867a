// From the settings to a module: one from a file, one from source, or one that calls an operator.
#pragma once

#include "base/settings.h"
#include "lowering/model/format.h"

namespace torchrun {

std::string ModelName(const Settings& settings);
// Those of the settings' libraries, and the runner's own. Load does this too.
void RegisterAllOperators(const Settings& settings);
Loaded Load(const Settings& settings);

}  // namespace torchrun
