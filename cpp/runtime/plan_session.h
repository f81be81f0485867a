// A saved plan behind the C interface.
#pragma once

#include "runtime/handle.h"
#include "session/layer_record.h"
#include "session/open_plan.h"

namespace torchrun {

// The kernel that reports name for a step on libtorch.
constexpr char kOnLibtorch[] = "libtorch";

class PlanSession : public torchrun_session {
 public:
  explicit PlanSession(const Settings& settings, const plan::LibtorchKinds& libtorch_kinds = {});

  const Settings& settings() const override { return settings_; }
  void Call(const char* method, Inputs inputs, Result& result) override;
  Json Serve(const std::string& command, const Settings& settings, Inputs inputs, Result& result) override;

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
  std::atomic<bool> has_first_state_ = true;
};

}  // namespace torchrun
