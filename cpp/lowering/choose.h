// Decides what to run: a plan is used only if it gives the plain method's answers. Nothing is timed for that.
#pragma once

#include "lowering/planned_method.h"
#include "session/answers/comparison.h"

namespace torchrun {

struct Choice {
  struct Dropped {
    std::string name, reason;
  };

  std::unique_ptr<PlannedMethod> planned;  // none: plain libtorch
  std::vector<Dropped> dropped;
  Comparison comparison;  // of the first calls
  std::vector<Warning> warnings;
  std::optional<double> speedup;  // over plain; never measured under emulation
  bool has_raced = false;         // or else the speed-up is that of the first calls
  double first_run_ms = 0, optimize_ms = 0;
};

// What a call gave, and what it left in the state and in its arguments.
struct Outcome {
  c10::IValue answer;
  Stack changed;
};

// The call runs on copies of all that it may change.
Outcome Observe(const Method& method, const Stack& arguments, const std::function<c10::IValue(const Stack&)>& call);

void CheckRewriteNames(const Settings& settings);
// Why the method cannot be lowered, whatever its arguments are. Empty if it can.
std::string ObstacleTo(const Method& method);
Warning OutOfMemoryWarning();
Warning ChangedAnswersWarning();
constexpr char kServesNoLayer[] = "the model has no layer that it serves";
Error PrecisionNotApplied(const std::string& precision, const std::string& reason);
// Throws unless each layer that was asked to stay in fp32 was found.
void RequireKept(const Names& asked, const Names& kept);

// What a plan is held against.
struct Reference {
  const Stack& arguments;
  Outcome outcome;         // of the plain method. With an obstacle, it is not read
  bool is_rounded;         // by oneDNN's fast math
  bool may_switch_onednn;  // which is for the whole process
};

// The plan is not yet settled. Its answer replaces that of the reference.
Choice Choose(const Method& method, const Settings& settings, Reference& reference, WeightStore& store);

}  // namespace torchrun
