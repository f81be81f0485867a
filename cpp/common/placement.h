#pragma once

#include "common/settings.h"

namespace torchrun {

// Binds this process to CPUs, and this thread and those that it starts to memory. No system setting is changed.
void ApplyPlacement(const Settings& settings);
// The same, and sets the variables that libraries read as they load. It must come before libtorch is loaded.
void PrepareProcess(const Settings& settings);

// Tells the library that it has been. OpenMP may have bound each thread since, which placing again would undo.
constexpr char kPlacedOption[] = "placed";

}  // namespace torchrun
