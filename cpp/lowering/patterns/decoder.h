// What the patterns of a decoder know, for those of other layers.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

// Whether the graph norms only what goes into each of its branches, and never their running sum. Such a transformer
// comes to have features that are hundreds of times larger than the rest.
bool HasUnnormedResiduals(const Matcher& matcher);

}  // namespace torchrun
