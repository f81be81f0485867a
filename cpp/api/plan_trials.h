// Plain libtorch's answers, and a plan's file held against them.
#pragma once

#include "api/session.h"
#include "plan/file/saved_model.h"

namespace torchrun {

class PlanTrials {
 public:
  // The method of the settings gets their inputs. Each other one gets its own example, or else those inputs.
  PlanTrials(Session& session, const Settings& settings);

  // The methods for which no arguments were found.
  const Names& unchecked() const { return unchecked_; }
  void GiveExamplesTo(plan::SavedModel& model) const;

  struct Outcome {
    std::string fault;  // empty if every answer is libtorch's, to fp32's rounding
    bool has_run = true;
    std::set<std::string> on_libtorch = {};
    Json report = {};  // of the method of the settings
  };

  // Runs the file that the settings name as "plan", and notes the errors in the examples of `model`.
  Outcome Try(plan::SavedModel& model) const;

 private:
  struct Trial {
    std::string method;
    std::vector<plan::Value> arguments;
    std::vector<plan::Value> answers;  // of calls in a row: two where the first changes the state
  };

  static Trial Observed(const Method& method, const Stack& arguments);

  const Settings& settings_;
  std::vector<Trial> trials_;
  Names unchecked_;
};

}  // namespace torchrun
