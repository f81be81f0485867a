// Decides what to run: a rewritten model is used only if it gives the plain one's answers. Nothing is timed for that.
#pragma once

#include <optional>

#include "lowering/census.h"
#include "lowering/variant.h"
#include "session/answers/comparison.h"
#include "session/timing/statistics.h"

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

// The answer of `runner`, a Method or a Variant of it. Where the method has effects, it runs on copies, and the result
// is a tuple of the answer and what it changed.
template <typename Runner>
c10::IValue Observe(const Method& method, const Runner& runner, const Stack& arguments) {
  if (!method.has_effects()) return runner.Call(arguments);
  const State::Rehearsal rehearsal(method.model().state());
  const Stack copies = method.model().is_guest() ? DeepCopy(arguments) : Stack();
  c10::IValue answer = runner.Call(method.model().is_guest() ? copies : arguments);
  Stack changed = method.model().state().Contents();
  for (const c10::IValue& copy : copies) {
    MapTensors(copy, [&](const at::Tensor& each) {
      changed.emplace_back(each);
      return each;
    });
  }
  return c10::ivalue::Tuple::create(std::move(answer), c10::ivalue::Tuple::create(std::move(changed)));
}

// Why the method cannot be rewritten, whatever its arguments are. Empty if it can.
std::string ObstacleTo(const Method& method);
// `expected` is what Observe gives for the plain method. With an obstacle, it is not read.
Choice Choose(const Method& method, const Settings& settings, const Stack& arguments, const c10::IValue& expected);

// How many times faster the variant is than the plain method.
double Race(const Method& method, const Variant& variant, const Stack& arguments);

}  // namespace torchrun
