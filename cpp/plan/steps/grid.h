// Rounds floats to the grid of a model that was quantised, where no layer before it has done so.
#pragma once

#include "plan/narrowing.h"

namespace torchrun::plan {

// Its grid comes from Kind::With. For a convolution, it lays an image out channels-last.
KindPtr OnGrid(bool feeds_convolution);

}  // namespace torchrun::plan
