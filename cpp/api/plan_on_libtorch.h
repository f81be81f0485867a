// Any saved plan, in the library that has libtorch.
#pragma once

#include "api/session.h"
#include "runtime/plan_session.h"

namespace torchrun {

// The one step of a method whose plan carries its model's file. It takes the method's arguments.
plan::KindPtr CallOfCarriedModel(const std::string& method);

// Apart from the class below, since its plan's steps need it before they are read.
struct CarriedModel {
  explicit CarriedModel(const Settings& settings);

  std::unique_ptr<Session> session;  // null unless the plan carries one
};

class PlanOnLibtorch final : private CarriedModel, public PlanSession {
 public:
  explicit PlanOnLibtorch(const Settings& settings);

  double Call(const OpenPlan::Request& request, const PlanArguments& arguments, Result& result) override;
  Json Describe(const Settings& settings) override;
  Json Serve(const std::string& command, const Settings& settings, Sequence& sequence, Inputs inputs,
             Result& result) override;
};

// A module whose methods call the plan.
torch::jit::Module ModuleOfPlan(const Settings& settings);

}  // namespace torchrun
