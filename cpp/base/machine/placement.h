#pragma once

#include "base/settings.h"

namespace torchrun {

// Binds this process to CPUs, and this thread and those that it starts to memory. No system setting is changed.
void ApplyPlacement(const Settings& settings);
// The same for a process that is the runner's own, before libtorch is loaded. It also prefers fast cores, and sets the
// variables that libraries read as they load.
void PrepareProcess(const Settings& settings);

// Tells the library that it has been. OpenMP may have bound each thread since, which placing again would undo.
constexpr char kPlacedOption[] = "placed";

}  // namespace torchrun
