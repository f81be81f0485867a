#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// To the nearest pixel, by whole factors. Its inputs are an image of this rank, and a list of sizes or one of factors.
KindPtr NearestUpsampling(int rank);
// Its inputs are an image, a list of sizes or None, whether the corners are aligned, and a list of factors or None.
KindPtr BilinearResizing();

}  // namespace torchrun::plan
