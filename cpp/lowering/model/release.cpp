#include "lowering/model/release.h"

#include <torch/csrc/jit/runtime/jit_exception.h>

#include <cstdio>

namespace torchrun {
namespace {

constexpr char kMakeAnSdk[] = "Make an SDK ";

// What operators say of numbers that no release takes.
constexpr const char* kOfBadValues[] = {"out of range",  "out of bound", "singular",        "positive-definite",
                                        "full rank",     "converge",     "non-finite",      "ZeroDivisionError",
                                        "Class values",  "probability",  "between 0 and 1", "non-negative",
                                        "can not be neg"};

}  // namespace

Release ReleaseOf(const std::string& version) {
  Release release;
  return std::sscanf(version.c_str(), "%4d.%4d", &release.first, &release.second) == 2 ? release : Release();
}

Error OfNewerPyTorch(const std::string& cause, const std::string& version) {
  const std::string which = version.empty() ? "of the PyTorch that saved it" : "that has it";
  const std::string flag = version.empty() ? "VERSION" : version.substr(0, version.find('+')).substr(0, 40);
  return BadInput(cause, kMakeAnSdk + which + ", with `torchpkg build --torch " + flag + "`.", code::kNewerPyTorch);
}

std::optional<Error> OfNewerPyTorchIn(const std::string& message) {
  constexpr std::string_view kBeforeCause = "RuntimeError: ";
  const size_t next_step = message.rfind(std::string("\n") + kMakeAnSdk);
  const size_t cause = message.rfind(kBeforeCause, next_step);
  if (next_step == message.npos || cause == message.npos) return std::nullopt;
  return Error(TORCHRUN_BAD_INPUT, Trim(message.substr(cause + kBeforeCause.size())), code::kNewerPyTorch);
}

bool MayFailForItsRelease(const std::exception& failure, const std::string& saved_by) {
  // The conditions that the file itself records throw a JITException. Arguments that do not fit the signature never
  // reach the interpreter.
  if (ReleaseOf(saved_by) <= kSdkRelease || dynamic_cast<const torch::jit::JITException*>(&failure) ||
      !Contains(failure.what(), "TorchScript interpreter"))
    return false;
  const std::string cause = Condense(failure.what());
  return std::none_of(std::begin(kOfBadValues), std::end(kOfBadValues),
                      [&](const char* words) { return Contains(cause, words); });
}

}  // namespace torchrun
