#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// With the inputs of PyTorch's layer_norm.
KindPtr LayerNorm();

}  // namespace torchrun::plan
