#pragma once

#include <c10/core/Allocator.h>

namespace torchrun {

// While one exists, the large tensors that its thread makes reuse the memory of earlier ones. That saves
// the page faults of fresh memory, and hands out what is still in the cache.
class ReuseBuffers {
 public:
  // libtorch's own operators take part only if the allocator of the whole process is replaced.
  explicit ReuseBuffers(bool enabled, bool for_libtorch_too = false);
  ~ReuseBuffers();

  // The one that layers use.
  static c10::Allocator* Allocator();
  // From now on, every large tensor of the process asks for transparent huge pages, whether or not it is reused.
  static void UseHugePages();
  // Gives the idle buffers back to the system.
  static void Release();

 private:
  const bool before_;
};

}  // namespace torchrun
