#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "base/left_out.h"
#include "base/text.h"
#include "torchrun.h"

namespace torchrun {

// What programs tell errors apart by. docs/api.md explains each.
namespace code {
constexpr char kBadInput[] = "bad_input", kFailed[] = "failed", kUnknownOption[] = "unknown_option",
               kBadOption[] = "bad_option", kNotAModel[] = "not_a_model", kDamagedModel[] = "damaged_model",
               kUnsupportedModel[] = "unsupported_model", kNewerPyTorch[] = "newer_pytorch",
               kUnknownOperator[] = "unknown_operator", kBadLibrary[] = "bad_library", kWrongCpu[] = "wrong_cpu",
               kUnknownMethod[] = "unknown_method", kBadArguments[] = "bad_arguments", kOutOfMemory[] = "out_of_memory",
               kCrashed[] = "crashed", kIllegalInstruction[] = "illegal_instruction", kLeftOut[] = "left_out",
               kTrainingMode[] = "training_mode", kNeedsLibtorch[] = "needs_libtorch", kCacheFull[] = "cache_full";
}

struct Warning {
  std::string code, message;
};

// A failure for the user to read: the cause, and on the last line the next step.
class Error : public std::runtime_error {
 public:
  // An SDK from before there were codes gives none.
  Error(int status, const std::string& text, const std::string& name)
      : std::runtime_error(text),
        status_(status),
        code_(!name.empty()                  ? name
              : status == TORCHRUN_BAD_INPUT ? code::kBadInput
                                             : code::kFailed) {}

  int status() const { return status_; }
  const std::string& code() const { return code_; }
  Error After(const std::string& preface) const { return Error(status_, preface + what(), code_); }

 private:
  int status_;
  std::string code_;
};

inline Error BadInput(const std::string& cause, const std::string& next_step, const char* name = code::kBadInput) {
  return Error(TORCHRUN_BAD_INPUT, cause + "\n" + next_step, name);
}

inline Error Failed(const std::string& cause, const std::string& next_step, const char* name = code::kFailed) {
  return Error(TORCHRUN_FAILED, cause + "\n" + next_step, name);
}

// Whatever was being done when a trimmed libtorch refused, its own advice is the one that helps.
inline Error AtItsRoot(const Error& error) {
  const std::string refusal = LeftOutIn(error.what());
  return refusal.empty() ? error : Error(TORCHRUN_BAD_INPUT, refusal, code::kLeftOut);
}

// libtorch's allocator and its interpreter say so only in their text.
inline bool IsOutOfMemory(const std::exception& error) {
  const std::string_view text = error.what();
  return Contains(text, "bad_alloc") || Contains(text, "allocate memory") || Contains(text, "not enough memory");
}

}  // namespace torchrun
