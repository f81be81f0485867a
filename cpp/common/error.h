#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "common/text.h"
#include "torchrun.h"

namespace torchrun {

// A failure for the user to read: the cause, and on the last line the next step.
class Error : public std::runtime_error {
 public:
  Error(int status, const std::string& text) : std::runtime_error(text), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

inline Error BadInput(const std::string& cause, const std::string& next_step) {
  return Error(TORCHRUN_BAD_INPUT, cause + "\n" + next_step);
}

inline Error Failed(const std::string& cause, const std::string& next_step) {
  return Error(TORCHRUN_FAILED, cause + "\n" + next_step);
}

// libtorch's allocator and its interpreter say so only in their text.
inline bool IsOutOfMemory(const std::exception& error) {
  const std::string_view text = error.what();
  return Contains(text, "bad_alloc") || Contains(text, "allocate memory") || Contains(text, "not enough memory");
}

}  // namespace torchrun
