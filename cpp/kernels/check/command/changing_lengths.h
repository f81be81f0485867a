// Tests a scalable kernel while the lengths of vector differ between threads, and change between its calls.
#pragma once

#include <string>

#include "kernels/table.h"

namespace torchrun::kernels {

// As Check.
int CheckAtChangingLengths(const Kernel& kernel, int rounds, unsigned seed);
// Those that Linux granted so far, as in "lengths: sve 128,256 sme 128".
std::string LengthsSeen();

}  // namespace torchrun::kernels
