#include "api/save_plan.h"

#include <sstream>

#include "api/calibrate.h"
#include "api/environment.h"
#include "api/plan_on_libtorch.h"
#include "api/plan_trials.h"
#include "lowering/model/reach.h"
#include "lowering/model/widen.h"
#include "lowering/saving/lower_for_file.h"
#include "plan/file/write.h"

namespace torchrun {
namespace {

// Those whose layers can be saved.
Names RewritesToSave(const Settings& settings) {
  Names names;
  for (const std::string& name : settings.rewrites.empty() ? RewriteNames() : settings.rewrites) {
    if (!Contains(name, "onednn") && name != rewrite::kPackedQuantized) names.push_back(name);
  }
  return names;
}

bool Applies(const plan::SavedModel& model, const std::string& rewrite) {
  return std::any_of(model.methods.begin(), model.methods.end(),
                     [&](const auto& method) { return Has(method.rewrites, rewrite); });
}

// It tries three forms in turn: its own steps alone, those and libtorch's operators, and the model's file as it is.
class PlanSaver {
 public:
  PlanSaver(Session& session, const Settings& settings)
      : session_(session),
        model_(session.model()),
        settings_(settings),
        trials_(session, settings),
        recipe_{RewritesToSave(settings), Precision::kFp32, {}} {}

  Json Save() {
    const bool is_standalone = SaveSteps(/*uses_libtorch=*/false);
    const bool has_steps = is_standalone || SaveSteps(/*uses_libtorch=*/true);
    std::vector<std::string> obstacles(obstacles_.begin(), obstacles_.end());
    if (!has_steps) obstacles.push_back(fault_);
    if (!is_standalone && settings_.standalone) {
      throw Failed(model_.name() + " needs libtorch, for: " + Join(obstacles, ", ") + ".",
                   HalfTypeOfWeights(model_.module())
                       ? "Add --precision fp32 or int8, which widen its half-precision weights first."
                       : "Write the model without those, or leave --standalone out.",
                   code::kNeedsLibtorch);
    }
    if (!has_steps) CarryModel();
    report_.update({{"model", model_.name()}, {"obstacles", obstacles}, {"carries_model", !has_steps}});
    return report_;
  }

 private:
  PlanTrials::Outcome WriteAndTry(plan::SavedModel& saved) {
    trials_.GiveExamplesTo(saved);
    saved.warnings = model_.warnings();
    if (!trials_.unchecked().empty()) {
      saved.warnings.push_back(
          {"unchecked_methods", "These methods have no example, so the plan's were not checked against libtorch's: " +
                                    Join(trials_.unchecked(), ", ") + "."});
    }
    std::vector<std::string_view> features(settings_.features.begin(), settings_.features.end());
    for (const kernels::Kernel& kernel :
         settings_.features.empty() ? kernels::UsableKernels() : std::vector<kernels::Kernel>())
      features.push_back(kernel.needs);
    PlanTrials::Outcome outcome;
    WritePlan(OpenPlan::ContextFor(1), saved, features, settings_.plan, [&] {
      outcome = trials_.Try(saved);
      for (plan::SavedMethod& method : saved.methods) {
        if (method.example && is_quantised_) method.example->is_exact = false;
      }
    });
    report_ = outcome.report;
    return outcome;
  }

  // In fp32 first, where a wrong step cannot pass for rounding.
  bool SaveSteps(bool uses_libtorch) try {
    LoweredModel lowered = LowerForFile(model_, recipe_, uses_libtorch);
    obstacles_.insert(lowered.unknown.begin(), lowered.unknown.end());
    if (!uses_libtorch && !lowered.unknown.empty()) return false;
    const PlanTrials::Outcome outcome = WriteAndTry(lowered.saved);
    fault_ = outcome.fault;
    if (fault_.empty()) {
      obstacles_.insert(outcome.on_libtorch.begin(), outcome.on_libtorch.end());
      if (settings_.precision != "fp32") SaveInLowerPrecision(uses_libtorch);
      return true;
    }
    if (!outcome.has_run || !Applies(lowered.saved, rewrite::kWinograd)) return false;
    recipe_.rewrites.erase(std::find(recipe_.rewrites.begin(), recipe_.rewrites.end(), rewrite::kWinograd));
    return SaveSteps(uses_libtorch);
  } catch (const plan::Unsavable& reason) {
    fault_ = reason.what();
    return false;
  } catch (const std::invalid_argument& reason) {  // of a layer that is beyond the format's limits
    fault_ = reason.what();
    return false;
  }

  void SaveInLowerPrecision(bool uses_libtorch) {
    Calibration calibration(settings_.method);
    const Recipe recipe{recipe_.rewrites, PrecisionNamed(settings_.precision).value(), settings_.keep_fp32,
                        settings_.calibrate ? &calibration : nullptr};
    if (settings_.calibrate) Calibrate(session_, settings_, recipe);
    LoweredModel lowered = LowerForFile(model_, recipe, uses_libtorch);
    RequireKept(settings_.keep_fp32, lowered.kept_in_fp32);
    if (!Applies(lowered.saved, settings_.precision)) throw PrecisionNotApplied(settings_.precision, kServesNoLayer);
    if (const PlanTrials::Outcome outcome = WriteAndTry(lowered.saved); !outcome.has_run)
      throw PrecisionNotApplied(settings_.precision, outcome.fault);
    if (settings_.calibrate) report_["calibration"] = calibration.Describe();
    const auto changes = [](const plan::SavedMethod& method) {
      return method.example && std::isinf(method.example->relative_error);
    };
    if (std::any_of(lowered.saved.methods.begin(), lowered.saved.methods.end(), changes))
      AddWarnings(report_, {ChangedAnswersWarning()});
  }

  void CarryModel() {
    if (settings_.calibrate)
      throw BadInput("--calibrate needs a plan with steps of its own, and none can be made: " + fault_ + ".",
                     "Leave it out.", code::kUnsupportedModel);
    if (settings_.model.empty())
      throw BadInput("No plan can be made: " + fault_ + ".", "Save it as a model first.", code::kUnsupportedModel);
    std::ostringstream content;
    content << std::ifstream(settings_.model, std::ios::binary).rdbuf();
    const std::string bytes = content.str();
    plan::SavedModel saved{settings_.precision, /*needs_libtorch=*/true};
    saved.carried = bytes;
    saved.carries_state = model_.state().exists();
    if (settings_.names_precision) saved.carried_options = {"precision=" + settings_.precision};
    if (settings_.mode) saved.carried_options.push_back("mode=" + *settings_.mode);
    if (!settings_.rewrites.empty()) saved.carried_options.push_back("rewrites=" + Join(settings_.rewrites, ","));
    if (!settings_.keep_fp32.empty()) saved.carried_options.push_back("keep-fp32=" + Join(settings_.keep_fp32, ","));
    for (const auto& [name, method] : model_.methods()) {
      plan::Plan& plan = saved.methods.emplace_back(OutlineOfMethod(method)).plan;
      while (plan.slot_count + 1 < method.schema().arguments().size()) plan.body.inputs.push_back(plan.slot_count++);
      plan.body.outputs = {plan.slot_count++};
      plan.body.steps.push_back(
          {plan::Step::kCompute, name, CallOfCarriedModel(name), {}, plan.body.inputs, plan.body.outputs});
    }
    for (const std::string& name : OperatorsOf(model_.module())) is_quantised_ |= Contains(name, "quantized");
    try {
      if (const PlanTrials::Outcome outcome = WriteAndTry(saved); !outcome.has_run)
        throw plan::Unsavable(outcome.fault);
    } catch (const plan::Unsavable& reason) {
      throw BadInput("No plan can be made of " + model_.name() + ": " + reason.what(), "Run the model's own file.",
                     code::kUnsupportedModel);
    }
  }

  Session& session_;
  const Model& model_;
  const Settings& settings_;
  const PlanTrials trials_;
  Recipe recipe_;
  std::set<std::string> obstacles_;
  std::string fault_;
  bool is_quantised_ = false;  // as it was saved, where any two engines differ
  Json report_;
};

}  // namespace

Json SavePlan(Session& session, const Settings& settings) {
  if (settings.plan.empty())
    throw BadInput("No file was named for the plan.", "Give the option plan.", code::kBadOption);
  if (session.device() || settings.optimize == "none")
    throw BadInput("A plan runs on the CPU's kernels.", "Leave out --device and --optimize none.", code::kBadOption);
  if (settings.calibrate && settings.precision != "int8")
    throw BadInput("--calibrate finds the scales of int8.", "Add --precision int8, or leave it out.", code::kBadOption);
  OpenPlan::ContextFor(1);
  UseThreads(1);  // so that no sum's order, and so no byte of the file, depends on the machine's cores
  const WithoutGradients no_gradients(session.model());
  return PlanSaver(session, settings).Save();
}

}  // namespace torchrun
