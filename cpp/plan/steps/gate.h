// activation(first input) * second, as a gated MLP has it between its two linear layers.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

KindPtr Gate(const kernels::Activation& activation);

}  // namespace torchrun::plan
