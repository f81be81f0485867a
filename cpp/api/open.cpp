// The library with libtorch, behind the C interface.
#include "api/bench.h"
#include "api/dataset.h"
#include "api/environment.h"
#include "api/example_inputs.h"
#include "api/plan_on_libtorch.h"
#include "api/probes.h"
#include "api/profile.h"
#include "api/save_plan.h"
#include "base/machine/vector_length.h"
#include "lowering/model/reach.h"

namespace torchrun {
namespace {

Json ListOperators(Session& session, const Settings& settings) {
  Json report = session.Describe(settings);
  report["operators"] = OperatorsOf(session.model().module());
  report["methods_with_example"] = Json::array();
  for (const auto& [name, method] : session.model().methods()) {
    if (method.example()) report["methods_with_example"].push_back(name);
  }
  return report;
}

Json ServeModel(Session& opened, const std::string& command, const Settings& settings, Inputs inputs, Result& result) {
  if (command == "describe") return opened.Describe(settings);
  if (command == "operators") return ListOperators(opened, settings);
  if (command == "save-plan") return SavePlan(opened, settings);
  // Measuring must not advance the state, so where that cannot be copied, another instance is measured.
  const bool measures = command != "run" && command != "inputs";
  const auto stand_in =
      measures && opened.Find(settings.method).method().leaves_traces() ? opened.OpenAgain(opened.settings()) : nullptr;
  Session& session = stand_in ? *stand_in : opened;
  if (command == "dataset") return Evaluate(session, settings);

  Routine& routine = session.Find(settings.method);
  const WithoutGradients no_gradients(session.model());
  const Stack arguments =
      inputs.count ? ToArguments(inputs, routine.method().schema()) : ExampleInputs(routine.method(), settings);
  Json report;
  if (command == "run") {
    AddOutput(Routine::Turn(routine, settings.ThreadCount()).Call(arguments), result);
    report = session.Describe(settings);
  } else if (command == "inputs") {
    AddOutput(c10::ivalue::Tuple::create(arguments), result);
  } else if (command == "bench" || command == "run-and-bench") {
    report = Bench(session, settings, arguments, command == "bench" ? nullptr : &result);
  } else if (command == "profile") {
    report = Profile(session, settings, arguments);
  } else {
    throw UnknownCommand(command);
  }
  if (!inputs.count && ReplacesLostValues(routine.method(), settings)) {
    AddWarnings(report, {{"random_inputs",
                          "The inputs that the model was exported with cannot be read from its file, so random ones "
                          "stand in for them. Give your own with --input."}});
  }
  report["inputs"] = DescribeArguments(arguments);
  return report;
}

class ModelHandle final : public torchrun_session {
 public:
  explicit ModelHandle(const Settings& settings) : session_(settings) {}

  const Settings& settings() const override { return session_.settings(); }

  void Call(const char* method, Inputs inputs, Result& result) override {
    const WholeTeams whole_teams;
    Routine& routine = method ? session_.Find(method) : session_.Find(settings().method);
    const WithoutGradients no_gradients(session_.model());
    const c10::IValue output =
        Routine::Turn(routine, session_.threads()).Call(ToArguments(inputs, routine.method().schema()));
    AddOutput(output, result);
  }

  Json Serve(const std::string& command, const Settings& settings, Inputs inputs, Result& result) override {
    const WholeTeams whole_teams;
    return ServeModel(session_, command, settings, inputs, result);
  }

 private:
  Session session_;
};

}  // namespace

std::unique_ptr<torchrun_session> OpenSession(const Settings& settings) {
  const WholeTeams whole_teams;
  RequireVectorLengthOfBlas();
  ApplyToProcess(settings);
  if (PeekAtPlan(settings.model)) return std::make_unique<PlanOnLibtorch>(settings);
  if (settings.reference)
    throw BadInput("--reference is for a plan, and a model is its own.", "Leave it out.", code::kBadOption);
  return std::make_unique<ModelHandle>(settings);
}

Json ServeWithoutModel(const std::string& command, const Settings& settings) {
  const WholeTeams whole_teams;
  ApplyToProcess(settings);
  if (command == "gemm") {
    RequireVectorLengthOfBlas();
    return BenchGemm(settings);
  }
  Json report = RunProbes(settings.ThreadCount());
  report.update(Context(settings));
  return report;
}

}  // namespace torchrun
