// From the settings to a module: one from a file, one from source, or one that calls an operator.
#pragma once

#include "base/settings.h"
#include "lowering/model/format.h"

namespace torchrun {

std::string ModelName(const Settings& settings);
// Null if the settings name no model file.
std::shared_ptr<const HeldFile> OpenModelFile(const Settings& settings);
Loaded Load(const Settings& settings, const std::shared_ptr<const HeldFile>& file);

}  // namespace torchrun
