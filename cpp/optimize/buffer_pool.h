#pragma once

namespace torchrun {

// While one exists, the large tensors that its thread makes reuse the memory of earlier ones. That saves
// the page faults of fresh memory, and hands out what is still in the cache.
class ReuseBuffers {
 public:
  explicit ReuseBuffers(bool enabled);
  ~ReuseBuffers();

  // Gives the idle buffers back to the system.
  static void Release();

 private:
  const bool before_;
};

}  // namespace torchrun
