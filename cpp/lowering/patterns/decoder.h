// What the patterns of a decoder know, for those of other layers.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

// Whether this is a cache of keys or values, or a view of one.
bool IsCache(const Matcher& matcher, const Value* value);

// Whether the graph norms only what goes into each of its branches, and never their running sum. Such a transformer
// comes to have features that are hundreds of times larger than the rest.
bool HasUnnormedResiduals(const Matcher& matcher);

}  // namespace torchrun
