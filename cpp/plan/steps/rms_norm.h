// x / sqrt(mean(x * x) + epsilon) * weight, along the last axis. Its inputs are x and the weight, which may be None.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

KindPtr RmsNorm(float epsilon);

}  // namespace torchrun::plan
