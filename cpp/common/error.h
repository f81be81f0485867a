#pragma once

#include <stdexcept>
#include <string>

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

}  // namespace torchrun
