// A decoder's cache of keys and values: in its state, or among its arguments.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

// Whether this is one, or a view of one.
bool IsCache(const Matcher& matcher, const Value* value);

}  // namespace torchrun
