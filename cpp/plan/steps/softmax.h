#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// Its inputs are a tensor and an axis.
KindPtr Softmax();

}  // namespace torchrun::plan
