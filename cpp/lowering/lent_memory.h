// libtorch's allocator, replaced for the whole process. A user's program keeps its own, so only the runner does that.
#pragma once

#include "plan/kind.h"

namespace torchrun {

// Large tensors then ask for huge pages if the arenas do, and can be lent memory.
void ReplaceLibtorchsAllocator();

// While one exists, the large tensors that libtorch makes for this step come from the call's arena, if the allocator
// was replaced. That saves the page faults of fresh memory, and hands out what is still in the cache.
class LendArena {
 public:
  explicit LendArena(const plan::Call& call);
  ~LendArena();

 private:
  const bool before_;
};

}  // namespace torchrun
