// A saved plan with its settings, and the commands and reports for it. Its forks share one.
#pragma once

#include "runtime/handle.h"
#include "runtime/open_plan.h"
#include "session/layer_record.h"

namespace torchrun {

// The kernel that reports name for a step on libtorch.
constexpr char kOnLibtorch[] = "libtorch";

class PlanSession {
 public:
  explicit PlanSession(const Settings& settings, const plan::LibtorchKinds& libtorch_kinds = {});

  virtual ~PlanSession() = default;

  const Settings& settings() const { return settings_; }
  int threads() const { return threads_; }
  virtual Json Serve(const std::string& command, const Settings& settings, Sequence& sequence, Inputs inputs,
                     Result& result);

  const OpenPlan& plan() const { return plan_; }
  // Its first call of each method notes what ran. Returns the milliseconds.
  virtual double Call(const OpenPlan::Request& request, const PlanArguments& arguments, Result& result);
  virtual Json Describe(const Settings& settings);

 private:
  struct FirstCall {
    std::vector<LayerRecord> layers;
    double ms = 0;
  };
  struct Method {
    std::atomic<bool> was_called = false;
    std::optional<FirstCall> first_call;
  };

  Json Bench(const OpenPlan::Request& trial, const PlanArguments& arguments, const Settings& settings);
  Json Profile(const OpenPlan::Request& trial, const PlanArguments& arguments, const Settings& settings);

  const double opened_at_ms_;
  Settings settings_;
  const int threads_;
  OpenPlan plan_;
  const double load_ms_;
  std::map<const plan::SavedMethod*, Method> methods_;
  std::mutex noting_;
  std::atomic<bool> has_first_state_ = true;  // of a model that it carries
};

}  // namespace torchrun
