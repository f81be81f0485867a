// Decides what to run: a rewritten model is used only if it gives the plain one's answers. Nothing is timed for that.
#pragma once

#include <optional>

#include "common/comparison.h"
#include "common/statistics.h"
#include "optimize/census.h"
#include "optimize/variant.h"

namespace torchrun {

struct Choice {
  struct Dropped {
    std::string name, reason;
  };

  std::unique_ptr<Variant> variant;  // none: plain libtorch
  std::vector<Dropped> dropped;
  std::optional<double> speedup;  // over plain; never measured under emulation
  // Of the variant's first call.
  c10::IValue answer;
  Comparison comparison;
  Census census;
  double first_run_ms = 0;
  std::vector<Warning> warnings;
};

void CheckRewriteNames(const Settings& settings);

// `expected` is the plain model's answer to `arguments`.
Choice Choose(const Model& model, const Settings& settings, const Stack& arguments, const c10::IValue& expected);

// How many times faster the variant is than the plain model.
double Race(const Model& model, const Variant& variant, const Stack& arguments);

}  // namespace torchrun
