#include "base/terminate.h"

#include <cerrno>

namespace torchrun {
namespace {

// torchrun-cpp has a C++ library of its own, so it cannot set the handler of this one. Other programs keep theirs.
[[gnu::constructor]] void SetTerminateForTheCommand() {
  if (std::strcmp(program_invocation_short_name, "torchrun-cpp") == 0) std::set_terminate(SayWhatWasThrownAndAbort);
}

}  // namespace
}  // namespace torchrun
