// Decides what to run: a rewritten model is used only if it gives the plain one's answers, and sooner.
#pragma once

#include <optional>

#include "common/statistics.h"
#include "optimize/variant.h"

namespace torchrun {

struct Difference {
  bool same_structure = true;  // shapes, types, whole numbers, and where the NaNs and infinities are
  double max_abs = 0;
  double max_scaled = 0;  // the largest error in a tensor, over that tensor's largest value
  double relative = 0;    // the norm of the error, over the norm of the answer
};

struct Choice {
  struct Dropped {
    std::string name, reason;
  };

  std::unique_ptr<Variant> variant;  // none: plain libtorch
  std::vector<Dropped> dropped;
  std::optional<double> speedup;  // over plain; never measured under emulation
  Difference difference;
  double first_run_ms = 0;
  std::vector<Warning> warnings;
};

void CheckRewriteNames(const Settings& settings);

// `expected` is the plain model's answer to `arguments`.
Choice Choose(const Model& model, const Settings& settings, const Stack& arguments, const c10::IValue& expected);

}  // namespace torchrun
