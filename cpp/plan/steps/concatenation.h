#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// Its inputs are a list of tensors and an axis.
KindPtr Concatenation();

}  // namespace torchrun::plan
