#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// To the nearest pixel, by whole factors. Its inputs are an image of this rank, and a list of sizes or one of factors.
KindPtr NearestUpsampling(int rank);

}  // namespace torchrun::plan
