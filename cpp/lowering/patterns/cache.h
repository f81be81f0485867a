// A decoder's cache of keys and values: in its state, or among its arguments.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

// Whether this is one, or a view of one.
bool IsCache(const Matcher& matcher, const Value* value);
// Whether this cache may be written to between these two nodes of a block.
bool ChangesBetween(const Matcher& matcher, const Value* cache, const Node* earlier, const Node* later);

}  // namespace torchrun
