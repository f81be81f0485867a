// A rewritten method that a program cannot tell from the plain one.
#pragma once

#include "library/watch.h"
#include "optimize/choose.h"

namespace torchrun {

class Rewritten {
 public:
  Rewritten(const Method& method, const Settings& settings, const Stack& example);

  const Choice& choice() const { return choice_; }
  const Watch& watch() const { return watch_; }
  // Nothing if the plain method must take this call. It then copes, or fails as the program expects it to.
  std::optional<c10::IValue> TryCall(const Stack& arguments) const;

 private:
  at::Tensor AsPlainGivesIt(const at::Tensor& output, size_t number) const;

  const Method& method_;
  const Watch watch_;
  Choice choice_;
  // For each of the plain method's outputs, its axes from the outermost in memory. Empty if it is contiguous.
  std::vector<std::vector<int64_t>> layouts_;
};

}  // namespace torchrun
