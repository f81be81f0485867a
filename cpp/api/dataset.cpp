#include "api/dataset.h"

#include "api/environment.h"
#include "base/machine/host.h"
#include "lowering/model/reach.h"
#include "lowering/model/samples.h"
#include "lowering/rewrites.h"
#include "lowering/without_onednn.h"
#include "session/answers/accuracy.h"

namespace torchrun {
namespace {

// Real numbers along one axis are features, and whole ones are ids, with one for each item.
Shape BatchLengthsOf(const Stack& arguments) {
  Shape lengths;
  for (const c10::IValue& argument : arguments) {
    if (!argument.isTensor() || !argument.toTensor().defined()) continue;
    const at::Tensor& tensor = argument.toTensor();
    if (tensor.dim() > (tensor.is_floating_point() ? 1 : 0)) lengths.push_back(tensor.size(0));
  }
  return lengths;
}

// It leaves the state as it was, so that no sample's answer depends on the samples before it.
void AnswerTo(const Stack& arguments, Session& session, const Settings& settings, Result& answer) {
  Routine::Turn turn(session.Find(settings.method), settings.ThreadCount(), Routine::Purpose::kTrial);
  AddOutput(turn.Call(arguments), answer);
}

// A model that is held against itself would pass whatever it answers. This is known once it has been called.
void RequireAnotherComputation(Session& session, const Settings& settings) {
  if (session.device() || AsksForFastMath() || settings.precision != "fp32") return;
  const Names applied = session.Describe(settings)["optimization"]["applied"];
  if (applied.empty()) {
    throw BadInput("Plain libtorch runs this model, so --at-least would compare it with itself.",
                   "Give the --precision or --device that is to be judged, or use --expect with another's outputs.");
  }
  if (Has(applied, rewrite::kPackedQuantized)) return;
  for (const std::string& name : OperatorsOf(session.model().module())) {
    if (!StartsWith(name, "quantized::")) continue;
    throw BadInput("This model was saved quantised, so --at-least has no fp32 answers to compare it with.",
                   "Give the fp32 model with --precision int8, or use --expect with that model's outputs.");
  }
}

}  // namespace

Json Evaluate(Session& session, const Settings& settings) {
  if (!settings.dataset) throw BadInput("No data set was named.", "Give the option dataset.", code::kBadOption);
  const std::vector<std::string> samples = ListSamples(*settings.dataset);
  Settings plain = settings;
  plain.optimize = "none";
  plain.precision = "fp32";
  plain.device = "";
  const std::unique_ptr<Session> reference = session.OpenAgain(plain);
  Accuracy accuracy(settings);
  const WithoutGradients no_gradients(session.model());
  for (const std::string& name : samples) {
    const std::string path = *settings.dataset + "/" + name;
    // Each has its own, since a model may write to its arguments.
    const Stack ours = ReadSample(path, session.Find(settings.method).method());
    const Stack theirs = ReadSample(path, reference->Find(settings.method).method());
    const Shape batches = BatchLengthsOf(ours);
    try {
      Result actual, expected;
      AnswerTo(ours, session, settings, actual);
      std::optional<WithoutOneDnn> exact;
      if (AsksForFastMath()) exact.emplace();
      AnswerTo(theirs, *reference, plain, expected);
      accuracy.Add(name, batches, actual, expected);
    } catch (const Error& error) {
      throw error.After("The sample " + path + ": ");
    }
    if (settings.at_least && name == samples.front()) RequireAnotherComputation(session, settings);
  }
  Json report = {{"folder", *settings.dataset}, {"precision", settings.precision}};
  report.update(accuracy.Describe());
  report["peak_memory_mb"] = PeakMemoryMb();
  return report;
}

}  // namespace torchrun
