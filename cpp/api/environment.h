// The process around the model: libtorch's threads and allocator.
#pragma once

#include "base/sdk.h"
#include "base/settings.h"

namespace torchrun {

// OpenMP keeps the count for each calling thread, so this comes before every call. It is cheap.
void UseThreads(int count);

// Inside a caller's OpenMP region, a team has one thread. ACL counts on all that it asks for, and gives wrong answers
// without them. While one of these exists, this thread's teams are whole.
class WholeTeams {
 public:
  WholeTeams();
  ~WholeTeams();

 private:
  const int levels_before_;
};

// The options whose scope is the process.
void ApplyToProcess(const Settings& settings);

}  // namespace torchrun
