#include "api/session.h"

#include "api/environment.h"
#include "session/timing/measure.h"

namespace torchrun {

Session::Session(Settings settings)
    : settings_(std::move(settings)),
      threads_(settings_.ThreadCount()),
      opened_at_ms_(NowMs()),
      instance_(settings_),
      load_ms_(NowMs() - opened_at_ms_) {
  CheckRewriteNames(settings_);
  // A model without `forward` is still of use to a caller who names a method each time.
  if (settings_.method != Settings().method || model().methods().empty()) model().Find(settings_.method);
  for (const auto& [name, method] : model().methods()) routines_.try_emplace(name, instance_, method, settings_);
}

Routine& Session::Find(const std::string& method) {
  const auto found = routines_.find(method);
  return found != routines_.end() ? found->second : routines_.at(model().Find(method).name());
}

std::unique_ptr<Session> Session::OpenAgain(Settings settings) const {
  auto again = std::make_unique<Session>(std::move(settings));
  if (again->model().checksum() != model().checksum())
    throw BadInput(model().name() + " has changed since it was opened, and is needed again.", "Open the model anew.");
  return again;
}

Json Session::Describe(const Settings& settings) {
  const Routine& routine = Find(settings.method);
  Json methods = Json::object();
  for (const auto& [name, method] : model().methods()) methods[name] = method.Signature();
  Json report = {{"model", model().name()},
                 {"format", model().format()},
                 {"signature", routine.method().Signature()},
                 {"methods", methods},
                 {"has_state", model().state().exists()},
                 {"load_ms", load_ms_}};
  report.update(Context(settings));
  if (device()) report["device"] = device()->Describe();
  AddWarnings(report, model().warnings());
  if (settings_.tuned) AddWarnings(report, settings_.tuned->WarningsFor(report));
  routine.AddTo(report);
  return report;
}

}  // namespace torchrun
