#include "api/dataset.h"

#include "api/environment.h"
#include "base/machine/host.h"
#include "base/rewrites.h"
#include "base/sample_files.h"
#include "lowering/model/reach.h"
#include "lowering/without_onednn.h"
#include "reader/samples.h"
#include "session/answers/accuracy.h"

namespace torchrun {
namespace {

// Real numbers along one axis are features, and whole ones are ids, with one for each item.
Shape BatchLengthsOf(const GivenArguments& arguments) {
  Shape lengths;
  for (const std::optional<Given>& argument : arguments) {
    if (argument && argument->array.shape.size() > Contains(argument->dtype, "float"))
      lengths.push_back(argument->array.shape[0]);
  }
  return lengths;
}

// It leaves the state as it was, so that no sample's answer depends on the samples before it.
void AnswerTo(const GivenArguments& given, Session& session, const Settings& settings, Result& answer) {
  const WithoutGradients no_gradients(session.model());
  Routine& routine = session.Find(settings.method);
  const Stack arguments = routine.method().ArgumentsOf(given);
  AddOutput(Routine::Turn(routine, settings.ThreadCount(), Routine::Purpose::kTrial).Call(arguments), answer);
}

// A model that is held against itself would pass whatever it answers. This is known once it has been called.
void RequireAnotherComputation(Session& session, const Settings& settings) {
  if (session.device() || AsksForFastMath() || settings.precision != "fp32") return;
  const Names applied = session.Describe(settings)["optimization"]["applied"];
  if (applied.empty()) {
    throw BadInput("Plain libtorch runs this model, so the gate would compare it with itself.",
                   "Give the --precision or --device that is to be judged, or use --expect with another's outputs.");
  }
  if (Has(applied, rewrite::kPackedQuantized)) return;
  for (const std::string& name : OperatorsOf(session.model().module())) {
    if (!StartsWith(name, "quantized::")) continue;
    throw BadInput("This model was saved quantised, so the gate has no fp32 answers to compare it with.",
                   "Give the fp32 model with --precision int8, or use --expect with that model's outputs.");
  }
}

}  // namespace

Settings PlainSettings(Settings settings) {
  if (!settings.dataset) throw BadInput("No data set was named.", "Give the option dataset.", code::kBadOption);
  settings.optimize = "none";
  settings.precision = "fp32";
  settings.device = "";
  return settings;
}

Json Evaluate(Session& session, const Settings& settings) {
  const std::unique_ptr<Session> reference = session.OpenAgain(PlainSettings(settings));
  bool is_first = true;
  const auto answer = [&](const GivenArguments& given, Result& result) { AnswerTo(given, session, settings, result); };
  return Evaluate(*reference, settings, answer, [&] {
    if ((settings.at_least || settings.at_most) && std::exchange(is_first, false))
      RequireAnotherComputation(session, settings);
  });
}

Json Evaluate(Session& reference, const Settings& settings, const Answerer& answer,
              const std::function<void()>& after_each) {
  Accuracy accuracy(settings);
  const MethodSignature signature = reference.Find(settings.method).method().Describe();
  for (const std::string& name : ListSamples(*settings.dataset)) {
    const std::string path = *settings.dataset + "/" + name;
    const GivenArguments given = ReadSample(path, signature);
    try {
      Result actual, expected;
      answer(given, actual);
      std::optional<WithoutOneDnn> exact;
      if (AsksForFastMath()) exact.emplace();
      AnswerTo(given, reference, settings, expected);
      accuracy.Add(name, BatchLengthsOf(given), actual, expected);
    } catch (const Error& error) {
      throw error.After("The sample " + path + ": ");
    }
    if (after_each) after_each();
  }
  Json report = {{"folder", *settings.dataset}, {"precision", settings.precision}};
  report.update(accuracy.Describe());
  report["peak_memory_mb"] = PeakMemoryMb();
  return report;
}

}  // namespace torchrun
