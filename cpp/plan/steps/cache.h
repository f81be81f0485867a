// Writes keys or values into a cache. Its inputs are the cache, the positions and what goes there, and it gives the
// cache. A position past the end fails with code::kCacheFull, before anything is written.
#pragma once

#include "base/error.h"
#include "plan/kind.h"

namespace torchrun::plan {

struct CacheWrite {
  int64_t axis = 0;
  bool counts_back = false;  // as in Python's assignment: a negative position is from the end, and axes are added
  // The model asks for a changed copy, and reads the original no more. So one that was donated is not copied.
  bool is_of_copy = false;
};
KindPtr WriteCache(const CacheWrite& form);

// A call of such a plan that fails puts the state's counters back.
bool WritesCache(const Plan& plan);
// For the failure of such a call. A table of positions may end before the cache does.
std::optional<Error> AsPastTheEnd(const std::string& cause);

}  // namespace torchrun::plan
