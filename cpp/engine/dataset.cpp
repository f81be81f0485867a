#include "engine/dataset.h"

#include "common/accuracy.h"
#include "common/host.h"
#include "engine/environment.h"
#include "model/samples.h"

namespace torchrun {
namespace {

// It leaves the state as it was, so that no sample's answer depends on the samples before it.
void AnswerTo(const std::string& path, Session& session, const Settings& settings, Result& answer) {
  Routine& routine = session.Find(settings.method);
  const WithoutGradients no_gradients(session.model());
  const Stack arguments = ReadSample(path, routine.method());
  try {
    AddOutput(Routine::Turn(routine, settings.ThreadCount(), Routine::Purpose::kTrial).Call(arguments), answer);
  } catch (const Error& error) {
    throw error.After("The sample " + path + ": ");
  }
}

}  // namespace

Json Evaluate(Session& session, const Settings& settings) {
  if (!settings.dataset) throw BadInput("No data set was named.", "Give the option dataset.", code::kBadOption);
  const std::vector<std::string> samples = ListSamples(*settings.dataset);
  Settings plain = settings;
  plain.optimize = "none", plain.precision = "fp32", plain.device = "";
  Session reference(plain);
  Accuracy accuracy(settings.metric.value_or("cosine"));
  for (const std::string& name : samples) {
    const std::string path = *settings.dataset + "/" + name;
    Result actual, expected;
    AnswerTo(path, session, settings, actual);
    std::optional<WithoutOneDnn> exact;
    if (AsksForFastMath()) exact.emplace();
    AnswerTo(path, reference, plain, expected);
    accuracy.Add(name, actual, expected);
  }
  Json report = {{"folder", *settings.dataset}, {"precision", settings.precision}};
  report.update(accuracy.Describe(settings.at_least));
  report["peak_memory_mb"] = PeakMemoryMb();
  return report;
}

}  // namespace torchrun
