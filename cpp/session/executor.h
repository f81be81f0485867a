// Runs a plan. Any number of threads may do so at once: they share its weights, and each call has a frame of its own.
#pragma once

#include <list>
#include <mutex>

#include "plan/kind.h"
#include "session/arena.h"

namespace torchrun {

class Executor {
 public:
  // The plan must outlive this. Without `reuses_memory`, every tensor comes from the heap.
  Executor(const plan::Plan& plan, bool reuses_memory) : plan_(plan), reuses_memory_(reuses_memory) {}

  // Takes as many arguments as the plan's body has inputs, and leaves them None. The last two may be null.
  plan::Value Run(plan::Value* arguments, int threads, plan::Observer* observer = nullptr,
                  plan::State* state = nullptr) const;

 private:
  struct Frame {
    std::vector<plan::Value> slots;
    Arena arena;
    uint64_t last_call = 0;
  };
  using Frames = std::list<Frame>;

  // These pass a list of one, so that no call allocates a node.
  Frames TakeFrame() const;
  void ReturnFrame(Frames& frame) const;

  const plan::Plan& plan_;
  const bool reuses_memory_;
  mutable std::mutex mutex_;
  mutable Frames idle_;  // the one that was used last comes first
  mutable uint64_t calls_ = 0;
};

}  // namespace torchrun
