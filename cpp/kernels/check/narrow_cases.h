// Layers that take and give a kernel's own numbers.
#pragma once

#include "kernels/check/trial.h"

namespace torchrun::kernels {

// None for a kernel whose numbers do not stay between layers.
std::vector<Case> NarrowCases(const Kernel& kernel);

}  // namespace torchrun::kernels
