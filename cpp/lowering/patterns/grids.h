// The fixed grids to which a model that was quantised statically rounds its activations.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

// The one that a value is known to lie on.
std::optional<kernels::ByteGrid> GridOf(const Matcher& matcher, const Value* value);
// Takes in a rounding that comes next.
std::optional<kernels::ByteGrid> TakeGrid(const Matcher& matcher, Chain& chain);
// Those that no layer has taken in.
void MatchGrids(Matcher& matcher);

}  // namespace torchrun
