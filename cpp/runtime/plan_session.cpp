#include "runtime/plan_session.h"

#include <set>

#include "reader/samples.h"
#include "runtime/profiler.h"
#include "runtime/reports.h"
#include "session/answers/comparison.h"

namespace torchrun {
namespace {

class LayerRecorder final : public plan::Observer {
 public:
  void Begin(const plan::Step& step, const char* operation, const char* kernel, plan::Sizes sizes) override {
    entry_ = {step.name, operation, kernel, {}, {}, sizes};
  }

  void End(const plan::Step& step, const plan::Value& output, const kernels::Split& split) override {
    if (const auto [place, is_new] = places_.emplace(&step, layers.size()); !is_new)
      return void(++layers[place->second].calls);
    if (const auto tensor = output.AsTensor()) entry_.shape = {tensor->sizes.begin(), tensor->sizes.end()};
    entry_.split = split;
    layers.push_back(std::move(entry_));
  }

  std::vector<LayerRecord> layers;

 private:
  LayerRecord entry_;
  std::map<const plan::Step*, size_t> places_;
};

class LayerTimer final : public plan::Observer {
 public:
  explicit LayerTimer(Profiler& profiler) : profiler_(profiler) {}

  void Begin(const plan::Step&, const char* operation, const char* kernel, plan::Sizes) override {
    name_ = std::string(kernel == std::string_view(kOnLibtorch) ? "" : "torchrun::") + operation;
    start_ms_ = NowMs();
  }
  void End(const plan::Step&, const plan::Value&, const kernels::Split&) override {
    profiler_.AddOperator(name_, start_ms_);
  }

 private:
  Profiler& profiler_;
  std::string name_;
  double start_ms_ = 0;
};

// A tuned configuration may repeat what went into the plan.
void RequireNoOtherOptimising(const Settings& settings, const plan::SavedModel& model) {
  const auto refuse = [&](const std::string& option) {
    throw BadInput(settings.model + " is a plan in " + model.precision + ", which " + option + " cannot change.",
                   "Leave that out, or use the model's own file.", code::kBadOption);
  };
  const auto is_tuned = [&](const char* name) { return settings.tuned && settings.tuned->options.count(name); };
  if (settings.names_precision && settings.precision != model.precision) refuse("--precision " + settings.precision);
  if (settings.optimize == "none" && !is_tuned("optimize")) refuse("--optimize none");
  if (!settings.rewrites.empty() && !is_tuned("rewrites")) refuse("--rewrites");
  if (!settings.keep_fp32.empty() && !is_tuned("keep-fp32")) refuse("--keep-fp32");
  if (!settings.device.empty()) refuse("--device");
  if (settings.mode && !settings.reference) refuse("--mode");
}

// Another CPU's kernels round in other places, so a lower precision may be a few times further off than where the plan
// was made. The floors are what each precision is known to cost.
Json CheckAgainstExample(const Result& actual, const plan::SavedExample& example, const std::string& precision) {
  Result expected;
  AddOutput(OpenPlan::ContextFor(1), example.answer, expected);
  Comparison comparison;
  comparison.Add(actual.values, actual.count, expected.values, expected.count);
  const double floor =
      std::max(FactsOf(*PrecisionNamed(precision)).usual_error, precision == "fp32" ? kMostQuantisedError : 0);
  const bool passed =
      example.is_exact ? comparison.agrees() : comparison.relative() <= std::max(floor, 3 * example.relative_error);
  const std::string detail = example.is_exact || !comparison.has_same_shapes()
                                 ? comparison.Detail()
                                 : Format("its relative error is %.3g, and was %.3g where it was made",
                                          comparison.relative(), example.relative_error);
  return {{"name", "the plan's example"}, {"passed", passed}, {"detail", detail}};
}

std::set<std::string> LibtorchOperatorsIn(const plan::SavedModel& model) {
  std::set<std::string> names;
  for (const plan::SavedMethod& method : model.methods) {
    ForEachStep(method.plan.body, [&](const plan::Step& step) {
      if (step.kind && step.kind->libtorch_operator()) names.insert(step.kind->libtorch_operator());
    });
  }
  return names;
}

}  // namespace

PlanSession::PlanSession(const Settings& settings, const plan::LibtorchKinds& libtorch_kinds)
    : opened_at_ms_(NowMs()),
      settings_(settings),
      threads_(settings.ThreadCount()),
      plan_(settings.model, threads_, libtorch_kinds),
      load_ms_(NowMs() - opened_at_ms_) {
  RequireNoOtherOptimising(settings, plan_.model());
  settings_.precision = plan_.model().precision;
  settings_.optimize = "auto";
  if (settings.method != Settings().method) plan_.Find(settings.method);
  for (const plan::SavedMethod& method : plan_.model().methods) methods_[&method];
}

double PlanSession::Call(const OpenPlan::Request& request, const PlanArguments& arguments, Result& result) {
  Method& method = methods_.at(&request.method);
  if (!request.is_trial && plan_.model().carries_state) has_first_state_ = false;
  if (method.was_called || request.observer) return plan_.Call(request, arguments, result);
  LayerRecorder recorder;
  OpenPlan::Request recorded = request;
  recorded.observer = &recorder;
  const double ms = plan_.Call(recorded, arguments, result);
  const std::lock_guard lock(noting_);
  if (!method.was_called.exchange(true)) method.first_call = {std::move(recorder.layers), ms};
  return ms;
}

Json PlanSession::Describe(const Settings& settings) {
  const plan::SavedModel& model = plan_.model();
  const plan::SavedMethod& method = plan_.Find(settings.method);
  Json methods = Json::object();
  for (const plan::SavedMethod& each : model.methods) methods[each.signature.name] = each.signature.text;
  Json report = {{"model", settings.model},
                 {"format", "plan"},
                 {"standalone", !model.needs_libtorch},
                 {"signature", method.signature.text},
                 {"methods", methods},
                 {"has_state", model.has_state()},
                 {"load_ms", load_ms_}};
  report.update(Context(settings));
  AddWarnings(report, model.warnings);
  if (settings_.tuned) AddWarnings(report, settings_.tuned->WarningsFor(report));
  const std::lock_guard lock(noting_);
  const std::optional<FirstCall>& first = methods_.at(&method).first_call;
  if (!first) return report;
  Json layers = Json::array(), left = Json::array();
  std::map<std::string, int64_t> calls;
  for (const LayerRecord& layer : first->layers)
    layer.kernel == kOnLibtorch ? void(calls[layer.operation] += layer.calls) : layers.push_back(layer.Describe());
  for (const auto& [name, count] : calls) left.push_back({{"name", name}, {"calls", count}});
  report.update({{"optimize_ms", 0}, {"first_run_ms", first->ms}});
  report["optimization"] = {{"applied", method.rewrites},
                            {"dropped", Json::array()},
                            {"speedup", nullptr},
                            {"speedup_of", nullptr},
                            {"layers", layers},
                            {"left_to_libtorch", left},
                            {"precision", model.precision},
                            {"max_abs_error", method.example ? method.example->max_abs_error : NAN},
                            {"relative_error", method.example ? method.example->relative_error : NAN}};
  return report;
}

Json PlanSession::Bench(const OpenPlan::Request& trial, const PlanArguments& arguments, const Settings& settings) {
  const auto call = [&](int) {
    Result ignored;
    return Call(trial, arguments, ignored);
  };
  const Measurement measurement = Measure(call, settings);
  Json report = Describe(settings);
  AddMeasurement(report, measurement, settings);
  return report;
}

Json PlanSession::Profile(const OpenPlan::Request& trial, const PlanArguments& arguments, const Settings& settings) {
  Profiler profiler(settings);
  LayerTimer timer(profiler);
  profiler.Run([&] {
    Result ignored;
    return Call({trial.method, trial.sequence, trial.threads, &timer, /*is_trial=*/true}, arguments, ignored);
  });
  Json report = Describe(settings);
  profiler.AddTo(report, /*has_fallbacks=*/false);
  return report;
}

Json PlanSession::Serve(const std::string& command, const Settings& settings, Sequence& sequence, Inputs inputs,
                        Result& result) {
  if (command == "describe") return Describe(settings);
  if (command == "operators") {
    Json report = Describe(settings);
    report.update({{"operators", LibtorchOperatorsIn(plan_.model())}, {"methods_with_example", Json::array()}});
    for (const plan::SavedMethod& method : plan_.model().methods) {
      if (method.example) report["methods_with_example"].push_back(method.signature.name);
    }
    return report;
  }
  if (command == "dataset") {
    throw BadInput("A plan has no fp32 model to compare a data set's answers with.",
                   "Name the model that it was made from with --reference.", code::kBadOption);
  }
  if (command == "save-plan")
    throw BadInput(settings.model + " is a plan already.", "Give the model that it was made from.");
  const bool runs = command == "run" || command == "run-and-bench",
             measures = command == "bench" || command == "run-and-bench";
  if (!runs && !measures && command != "inputs" && command != "profile") throw UnknownCommand(command);

  const plan::SavedMethod& method = plan_.Find(settings.method);
  const int threads = settings.ThreadCount();
  const kernels::Context context = OpenPlan::ContextFor(threads);
  const GivenArguments given =
      inputs.count ? GivenArguments() : ArgumentsForRequest(SignatureWithExample(method), settings);
  const PlanArguments arguments =
      inputs.count ? ToPlanArguments(inputs, method) : ToPlanArguments(context, given, method);
  const bool is_example = method.example && std::isfinite(method.example->relative_error) && has_first_state_ &&
                          sequence.is_at_start() && !inputs.count &&
                          std::all_of(given.begin(), given.end(),
                                      [](const auto& each) { return each && each->is_example && each->items.empty(); });
  const OpenPlan::Request trial{method, sequence, threads, nullptr, /*is_trial=*/true};
  Result ignored;
  if (command == "inputs") {
    AddOutput(context, plan::Container::Make(plan::Container::kTuple, {arguments.begin(), arguments.end()}), result);
  } else {
    Call({method, sequence, threads, nullptr, command != "run"}, arguments, runs ? result : ignored);
  }
  Json report = measures               ? Bench(trial, arguments, settings)
                : command == "profile" ? Profile(trial, arguments, settings)
                : runs                 ? Describe(settings)
                                       : Json();
  if (runs && is_example) report["example"] = CheckAgainstExample(result, *method.example, plan_.model().precision);
  report["inputs"] = DescribeArguments(arguments);
  return report;
}

}  // namespace torchrun
