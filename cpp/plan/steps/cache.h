// Writes keys or values into a cache. Its inputs are the cache, the positions and what goes there, and it gives the
// cache. A position past the end fails with code::kCacheFull, before anything is written.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

struct CacheWrite {
  int64_t axis = 0;
  bool counts_back = false;  // a negative position is from the end
  // The model asks for a changed copy, and reads the original no more. So one that was donated is not copied.
  bool is_of_copy = false;
};
KindPtr WriteCache(const CacheWrite& form);

}  // namespace torchrun::plan
