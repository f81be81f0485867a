#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// Runs a kind of one or two inputs and one output between quantised tensors. Every quantised number is a float exactly,
// so nothing is lost. The output has this scale and zero point.
KindPtr BetweenQuantised(KindPtr on_floats, double scale, int zero_point);

}  // namespace torchrun::plan
