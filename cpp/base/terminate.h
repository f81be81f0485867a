#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>

namespace torchrun {

// A handler for std::terminate. It gives only the message's first line, since libtorch's go on with a stack trace.
[[noreturn]] inline void SayWhatWasThrownAndAbort() {
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%.*s\n", static_cast<int>(std::strcspn(error.what(), "\n")), error.what());
  } catch (...) {
  }
  std::abort();
}

}  // namespace torchrun
