#include "api/model_handle.h"

#include "api/bench.h"
#include "api/dataset.h"
#include "api/example_inputs.h"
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

// The module holds the state of one handle at a time, so the calls of forks take turns.
class ModelHandle final : public torchrun_session {
 public:
  explicit ModelHandle(const Settings& settings) : shared_(std::make_shared<Shared>(settings)) {
    if (!state().CanBeCopied()) return;
    shared_->first_state = DeepCopy(state().Values());
    state().Replace(DeepCopy(shared_->first_state));  // in which an empty cache takes no memory
    shared_->holder = this;
  }

  ModelHandle(const ModelHandle& other, Stack values) : shared_(other.shared_), values_(std::move(values)) {}

  ~ModelHandle() override {
    const std::unique_lock lock(shared_->mutex);
    if (shared_->holder == this) shared_->holder = nullptr;
  }

  const Settings& settings() const override { return session().settings(); }

  MethodSignature SignatureOf(const std::string& method) override { return session().Find(method).method().Describe(); }

  void Call(const char* method, Inputs inputs, Result& result, bool) override {
    const WholeTeams whole_teams;
    Routine& routine = method ? session().Find(method) : session().Find(settings().method);
    const Hold hold(*this);
    const WithoutGradients no_gradients(session().model());
    const c10::IValue output =
        Routine::Turn(routine, session().threads()).Call(ToArguments(inputs, routine.method().schema()));
    AddOutput(output, result);
  }

  Json Serve(const std::string& command, const Settings& settings, Inputs inputs, Result& result) override {
    const WholeTeams whole_teams;
    const Hold hold(*this);
    return ServeModel(session(), command, settings, inputs, result);
  }

  std::unique_ptr<torchrun_session> Fork() override {
    const auto alone = Alone();
    return std::make_unique<ModelHandle>(*this, DeepCopy(shared_->holder == this ? state().Values() : values_));
  }

  void Reset() override {
    const auto alone = Alone();
    values_ = DeepCopy(shared_->first_state);
    if (shared_->holder == this) state().Replace(std::exchange(values_, {}));
  }

 private:
  struct Shared {
    explicit Shared(const Settings& settings) : session(settings) {}

    Session session;
    Stack first_state;
    std::shared_mutex mutex;
    ModelHandle* holder = nullptr;  // whose state is in the module
  };

  // While one exists, the module has this handle's state.
  class Hold {
   public:
    explicit Hold(ModelHandle& handle) {
      Shared& shared = *handle.shared_;
      if (shared.first_state.empty()) return;
      among_others_ = std::shared_lock(shared.mutex);
      if (shared.holder == &handle) return;
      among_others_.unlock();
      alone_ = std::unique_lock(shared.mutex);
      if (shared.holder == &handle) return;
      if (shared.holder) shared.holder->values_ = handle.state().Values();
      handle.state().Replace(std::exchange(handle.values_, {}));
      shared.holder = &handle;
    }

   private:
    std::shared_lock<std::shared_mutex> among_others_;
    std::unique_lock<std::shared_mutex> alone_;
  };

  Session& session() const { return shared_->session; }
  const State& state() const { return session().model().state(); }

  std::unique_lock<std::shared_mutex> Alone() const {
    for (const auto& [name, method] : session().model().methods()) {
      if (method.leaves_traces()) throw StateCannotBeCopied(session().model().name());
    }
    return std::unique_lock(shared_->mutex);
  }

  const std::shared_ptr<Shared> shared_;
  Stack values_;  // its state, while another's is in the module
};

}  // namespace

std::unique_ptr<torchrun_session> OpenModel(const Settings& settings) {
  return std::make_unique<ModelHandle>(settings);
}

}  // namespace torchrun
