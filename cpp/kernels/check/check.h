// Holds a row of the table against plain loops in float64, over odd sizes, tails and strides.
#pragma once

#include <stdexcept>

#include "kernels/table.h"

namespace torchrun::kernels {

// Each round tries one seeded case of every operation that the kernel serves, with its buffers between guard pages.
// Returns the number of cases. Throws std::runtime_error, naming the case, at the first wrong number.
int Check(const Kernel& kernel, int rounds, unsigned seed);

}  // namespace torchrun::kernels
