// From the settings to a module: one from a file, one from source, or one that calls an operator.
#pragma once

#include "common/settings.h"
#include "model/format.h"

namespace torchrun {

std::string ModelName(const Settings& settings);
Loaded Load(const Settings& settings);

}  // namespace torchrun
