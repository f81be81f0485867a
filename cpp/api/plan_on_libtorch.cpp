#include "api/plan_on_libtorch.h"

#include <ATen/Parallel.h>
#include <sys/syscall.h>

#include "api/dataset.h"
#include "api/environment.h"
#include "base/options.h"
#include "lowering/model/exported/native_call.h"
#include "lowering/model/given.h"
#include "lowering/model/load.h"
#include "lowering/model/reach.h"
#include "lowering/passes/passes.h"
#include "lowering/saving/libtorch_operator.h"
#include "lowering/saving/portable_values.h"
#include "lowering/threads.h"

namespace torchrun {
namespace {

thread_local bool call_is_trial = false;

class CarriedCall final : public plan::Kind {
 public:
  CarriedCall(const CarriedModel* model, const std::string& method) : model_(model), method_(method) {}

  static constexpr char kName[] = "carried_model";
  const char* name() const override { return kName; }

  void Spell(plan::Fields& fields) override {
    Json method = method_;
    fields.Document("method", method);
    method_ = method;
  }

  bool Apply(plan::Call& call) const override {
    TORCH_CHECK(model_->session, "the plan lacks the model that it calls");
    call.Begin(kName, kOnLibtorch, {});
    Routine& routine = model_->session->Find(method_);
    const WithoutGradients no_gradients(model_->session->model());
    Stack arguments;
    for (size_t i = 0; i < call.inputs.size(); ++i)
      arguments.push_back(ForLibtorch(call.inputs[i], routine.method().schema().arguments().at(i + 1).type()));
    Routine::Turn turn(routine, call.context.threads,
                       call_is_trial ? Routine::Purpose::kTrial : Routine::Purpose::kAnswer);
    call.outputs[0] = PortableAnswer(turn.Call(arguments));
    return true;
  }

 private:
  const CarriedModel* const model_;
  std::string method_;
};

// The readers of models take a path.
std::unique_ptr<Session> OpenCarried(const plan::SavedModel& saved, const Settings& outer) {
  constexpr unsigned kCloseOnExec = 1;  // MFD_CLOEXEC, which old C libraries lack
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      fdopen(syscall(SYS_memfd_create, "model", kCloseOnExec), "w"), std::fclose);
  if (!file || std::fwrite(saved.carried.data(), saved.carried.size(), 1, file.get()) != 1 ||
      std::fflush(file.get()) != 0)
    throw std::bad_alloc();
  for (const std::string& text : saved.carried_options) {
    const Option* const option = FindOption(Split(text, '=')[0]);
    if (!option || option->scope != Scope::kModel || !(option->is_tunable || option->name == std::string("mode")))
      throw plan::DamagedPlan(outer.model, "its model has an option that it may not have");
  }
  Settings settings;
  settings.SetAll(saved.carried_options);
  settings.model = Format("/proc/self/fd/%d", fileno(file.get()));
  settings.carried_by = outer.model;
  settings.libraries = outer.libraries;
  settings.threads = outer.ThreadCount();
  return std::make_unique<Session>(settings);
}

}  // namespace

plan::KindPtr CallOfCarriedModel(const std::string& method) { return std::make_shared<CarriedCall>(nullptr, method); }

CarriedModel::CarriedModel(const Settings& settings) {
  RegisterAllOperators(settings);
  RegisterArithmetic();
}

PlanOnLibtorch::PlanOnLibtorch(const Settings& settings)
    : CarriedModel(settings),
      PlanSession(settings, [carried = static_cast<const CarriedModel*>(this)](std::string_view kind) {
        return kind == kLibtorchOperator    ? BlankLibtorchOperator()
               : kind == CarriedCall::kName ? std::make_shared<CarriedCall>(carried, "")
                                            : nullptr;
      }) {
  if (!plan().model().carried.empty())
    session = plan().file().WhileUnchanged([&] { return OpenCarried(plan().model(), settings); });
}

double PlanOnLibtorch::Call(const OpenPlan::Request& request, const PlanArguments& arguments, Result& result) {
  const WholeTeams whole_teams;
  UseThreads(request.threads);
  call_is_trial = request.is_trial;
  OpenPlan::Request own = request;
  own.threads = KernelThreads();
  return PlanSession::Call(own, arguments, result);
}

Json PlanOnLibtorch::Describe(const Settings& settings) {
  Json report = PlanSession::Describe(settings);
  if (session) session->Find(settings.method).AddTo(report);
  return report;
}

Json PlanOnLibtorch::Serve(const std::string& command, const Settings& settings, Sequence& sequence, Inputs inputs,
                           Result& result) {
  if (command != "dataset" || !settings.reference) {
    Json report = PlanSession::Serve(command, settings, sequence, inputs, result);
    if (command == "operators" && session) report["operators"] = OperatorsOf(session->model().module());
    return report;
  }
  Settings plain = PlainSettings(settings);
  plain.model = *settings.reference;
  if (PeekAtPlan(plain.model))
    throw BadInput("--reference is a plan too.", "Name the model that it was made from.", code::kBadOption);
  Session reference(plain);
  const plan::SavedMethod& method = plan().Find(settings.method);
  const int threads = settings.ThreadCount();
  return Evaluate(reference, settings, [&](const GivenArguments& given, Result& answer) {
    Call({method, sequence, threads, nullptr, /*is_trial=*/true},
         ToPlanArguments(OpenPlan::ContextFor(threads), given, method), answer);
  });
}

torch::jit::Module ModuleOfPlan(const Settings& settings) {
  const auto opened = std::make_shared<PlanOnLibtorch>(settings);
  const auto sequence = std::make_shared<Sequence>(opened->plan().model().first_state);
  torch::jit::Module module = EmptyModule();
  module.register_attribute(kMachineCodeMark, c10::BoolType::get(), opened->plan().model().has_state());
  for (const plan::SavedMethod& method : opened->plan().model().methods) {
    const auto graph = std::make_shared<torch::jit::Graph>();
    graph->addInput("self")->setType(module.type());
    std::vector<c10::Argument> parameters;
    for (const Parameter& parameter : method.signature.parameters) {
      const c10::TypePtr type = graph->addInput()->setType(LibtorchType(parameter.type))->type();
      const auto otherwise =
          parameter.has_default
              ? std::optional(ForLibtorch(DeepCopy(OpenPlan::ContextFor(1), method.defaults[parameters.size()]), type))
              : std::nullopt;
      // Only a keyword may follow one that has a default. The interpreter takes it by position all the same.
      const bool is_keyword =
          !parameters.empty() && (parameters.back().default_value() || parameters.back().kwarg_only());
      parameters.emplace_back(parameter.name, type, std::nullopt, otherwise, is_keyword);
    }
    const auto call = [opened, sequence, &method, type = LibtorchType(method.result)](at::ArrayRef<c10::IValue> given) {
      PlanArguments arguments;
      for (const c10::IValue& argument : given) arguments.push_back(Portable(argument));
      Result result;
      opened->Call({method, *sequence, at::get_num_threads()}, arguments, result);
      return Stack{MapTensors(ValueOfType({result.values, result.count}, type),
                              [](const at::Tensor& borrowed) { return borrowed.clone(); })};
    };
    graph->registerOutput(
        InsertNativeCall(module, *graph, call, graph->inputs().slice(1), {LibtorchType(method.result)})->output());
    AddMethod(module, method.signature.name, graph, std::move(parameters));
  }
  return module;
}

}  // namespace torchrun
