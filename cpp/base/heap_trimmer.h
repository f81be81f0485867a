#pragma once

#include <malloc.h>

namespace torchrun {

// Large blocks that are freed leave gaps between those that stay. The next large one may not fit there, and malloc
// keeps them.
class HeapTrimmer {
 public:
  void NoteFreed(size_t bytes) {
    if ((bytes_ += bytes) < kMostIdleBytes) return;
    malloc_trim(0);
    bytes_ = 0;
  }

 private:
  static constexpr size_t kMostIdleBytes = 12 << 20;

  size_t bytes_ = 0;
};

}  // namespace torchrun
