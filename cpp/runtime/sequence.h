// One state of a saved plan. Sequences share the plan's weights, and may be called at the same time.
#pragma once

#include <atomic>
#include <mutex>

#include "base/state_memory.h"
#include "plan/kind.h"

namespace torchrun {

class Sequence {
 public:
  // From a copy of that state.
  explicit Sequence(const plan::State& first) { Restart(first); }
  // A fork.
  Sequence(Sequence& other);

  void Restart(const plan::State& first);
  // Whether no call has used it.
  bool is_at_start() const { return is_at_start_; }

  // Calls work(state), once the calls before it have ended. With `undoes`, a failure leaves the counters and what is
  // assigned as they were.
  void Advance(const std::function<void(plan::State&)>& work, bool undoes);

 private:
  std::mutex mutex_;
  plan::State state_;
  std::atomic<bool> is_at_start_ = true;
  // Of the present call. They are members to keep their room.
  plan::State before_;
  Counters counters_;
};

}  // namespace torchrun
