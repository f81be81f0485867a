// Calls an SME kernel as a program that uses SME itself would, and holds it to the rules of AAPCS64.
#pragma once

#include "kernels/table.h"

namespace torchrun::kernels {

// Throws std::runtime_error, naming the rule that was broken.
void CheckStreamingAbi(const Kernel& kernel);

}  // namespace torchrun::kernels
