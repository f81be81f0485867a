#pragma once

#include "common/settings.h"

namespace torchrun {

// Binds this process to CPUs and memory, and sets the variables that libraries read as they load.
// It must therefore come before libtorch is loaded. No system setting is changed.
void ApplyPlacement(const Settings& settings);

}  // namespace torchrun
