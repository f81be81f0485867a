#include "api/plan_trials.h"

#include "api/example_inputs.h"
#include "api/plan_on_libtorch.h"
#include "base/machine/host.h"
#include "lowering/saving/portable_values.h"
#include "lowering/without_onednn.h"

namespace torchrun {
namespace {

plan::Value Detached(const plan::Value& value) { return DeepCopy(OpenPlan::ContextFor(1), value); }

plan::SavedMethod& MethodCalled(const std::string& name, plan::SavedModel& model) {
  return *std::find_if(model.methods.begin(), model.methods.end(),
                       [&](const auto& each) { return each.signature.name == name; });
}

}  // namespace

PlanTrials::PlanTrials(Session& session, const Settings& settings) : settings_(settings) {
  const WithoutGradients no_gradients(session.model());
  std::optional<WithoutOneDnn> exact;
  if (AsksForFastMath()) exact.emplace();
  Routine& main = session.Find(settings.method);
  const Stack arguments = ExampleInputs(main.method(), settings);
  try {
    trials_.push_back(Observed(main.method(), arguments));
  } catch (const std::exception& error) {
    throw main.Explain(error, arguments);
  }
  const Settings with_no_inputs;
  for (const auto& [name, method] : session.model().methods()) {
    if (name == settings.method) continue;
    try {
      const bool has_own = method.example() || method.schema().arguments().size() == 1;
      trials_.push_back(Observed(method, has_own ? ExampleInputs(method, with_no_inputs) : arguments));
    } catch (const std::exception& error) {
      if (IsOutOfMemory(error)) throw;
      unchecked_.push_back(name);
    }
  }
}

PlanTrials::Trial PlanTrials::Observed(const Method& method, const Stack& given) {
  Stack arguments = method.StackFor(given);
  method.schema().checkAndNormalizeInputs(arguments);
  arguments.erase(arguments.begin());
  Trial trial{method.name(), {}, {}};
  for (const c10::IValue& argument : arguments) trial.arguments.push_back(Detached(Portable(argument)));
  std::optional<State::Rehearsal> rehearsal;
  if (method.writes_state() && method.model().state().CanBeCopied()) rehearsal.emplace(method.model().state());
  trial.answers.push_back(Detached(PortableAnswer(method.Call(method.WithCopies(arguments)))));
  try {
    if (rehearsal) trial.answers.push_back(Detached(PortableAnswer(method.Call(method.WithCopies(arguments)))));
  } catch (const std::exception&) {  // as when a cache is full
  }
  return trial;
}

void PlanTrials::GiveExamplesTo(plan::SavedModel& model) const {
  for (const Trial& trial : trials_) MethodCalled(trial.method, model).example = {trial.arguments, trial.answers[0]};
}

PlanTrials::Outcome PlanTrials::Try(plan::SavedModel& model) const {
  Settings opening;
  opening.model = settings_.plan;
  opening.libraries = settings_.libraries;
  opening.threads = 1;
  Outcome outcome;
  std::optional<PlanOnLibtorch> opened;
  for (const Trial& trial : trials_) try {
      if (!opened || model.carries_state) opened.emplace(opening);
      Sequence sequence(opened->plan().model().first_state);
      plan::SavedExample& example = *MethodCalled(trial.method, model).example;
      for (const plan::Value& answer : trial.answers) {
        Result actual, expected;
        opened->Call({opened->plan().Find(trial.method), sequence, 1}, {trial.arguments.begin(), trial.arguments.end()},
                     actual);
        AddOutput(OpenPlan::ContextFor(1), answer, expected);
        Comparison comparison;
        comparison.Add(actual.values, actual.count, expected.values, expected.count);
        const bool may_tip = Has(MethodCalled(trial.method, model).rewrites, rewrite::kPackedQuantized);
        const bool is_near = comparison.same_structure() && comparison.relative() <= kMostQuantisedError;
        if (!(may_tip ? is_near : comparison.agrees()) && outcome.fault.empty())
          outcome.fault = "the answers of " + trial.method + " differ from the plain model's: " + comparison.Detail();
        if (&answer != &trial.answers[0]) continue;
        example.max_abs_error = comparison.max_abs();
        example.relative_error = comparison.relative();
        example.is_exact = comparison.agrees() && model.precision == "fp32" && !may_tip;
      }
      opening.method = trial.method;
      Json report = opened->Describe(opening);
      for (const Json& each : report["optimization"]["left_to_libtorch"])
        outcome.on_libtorch.insert(each["name"].get<std::string>());
      report["optimization"].update(
          {{"max_abs_error", example.max_abs_error}, {"relative_error", example.relative_error}});
      if (outcome.report.is_null()) outcome.report = std::move(report);
    } catch (const Error& error) {
      if (error.code() == code::kOutOfMemory) throw;
      return {Split(error.what(), '\n')[0], /*has_run=*/false};
    }
  return outcome;
}

}  // namespace torchrun
