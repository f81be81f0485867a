#include "session/open_plan.h"

#include "base/model_file.h"
#include "session/timing/measure.h"

namespace torchrun {
namespace {

// While one exists, the plan has a copy of its state, which is then dropped.
class StateOnTrial {
 public:
  StateOnTrial(const kernels::Context& context, const plan::SavedModel& model) : state_(model.state) {
    std::vector<plan::Value> copies;
    for (const auto& variable : state_) copies.push_back(DeepCopy(context, real_.emplace_back(variable->Get())));
    Assign(copies);
  }
  ~StateOnTrial() { Assign(real_); }

 private:
  void Assign(const std::vector<plan::Value>& values) const {
    for (size_t index = 0; index < values.size(); ++index) state_[index]->Set(values[index]);
  }

  const std::vector<std::shared_ptr<plan::Variable>>& state_;
  std::vector<plan::Value> real_;
};

}  // namespace

kernels::Context OpenPlan::ContextFor(int threads) {
  static const kernels::Kernel* const vectors = kernels::Select(kernels::Operation::kVectors);
  if (!vectors)
    throw BadInput("A plan needs a CPU with AVX2, or an ARM64 one.", "Run the model's own file here.", code::kWrongCpu);
  return {vectors->vectors, threads, AllocateFromHeap};
}

OpenPlan::Runnable::Runnable(const plan::Plan& plan) : executor(plan, /*reuses_memory=*/true) {
  ForEachStep(plan.body, [&](const plan::Step& step) { uses_state |= step.kind && step.kind->uses_state(); });
}

OpenPlan::OpenPlan(const std::string& path, int threads, const plan::LibtorchKinds& libtorch_kinds)
    : file_(path, threads), model_(ReadPlan(ContextFor(threads), file_, libtorch_kinds)) {
  for (const auto& variable : model_.state) variable->Set(DeepCopy(ContextFor(threads), variable->Get()));
  for (const plan::SavedMethod& method : model_.methods) runnables_.try_emplace(&method, method.plan);
}

const plan::SavedMethod& OpenPlan::Find(const std::string& name) const {
  for (const plan::SavedMethod& method : model_.methods) {
    if (method.signature.name == name) return method;
  }
  std::vector<std::string> names;
  for (const plan::SavedMethod& method : model_.methods) names.push_back(method.signature.name);
  throw UnknownMethod(file_.path(), name, names);
}

double OpenPlan::Call(const Request& request, PlanArguments arguments, Result& result) {
  const Runnable& runnable = runnables_.at(&request.method);
  std::unique_lock turn(state_mutex_, std::defer_lock);
  std::optional<StateOnTrial> trial;
  if (runnable.uses_state) turn.lock();
  if (runnable.uses_state && request.is_trial) trial.emplace(ContextFor(request.threads), model_);
  const double start = NowMs();
  return file_.WhileUnchanged([&] {
    Run(request, runnable, arguments, result);
    return NowMs() - start;
  });
}

void OpenPlan::Run(const Request& request, const Runnable& runnable, PlanArguments& arguments, Result& result) const {
  const kernels::Context context = ContextFor(request.threads);
  PlanArguments own = arguments;
  // The state must never come to hold a caller's memory, whatever the file says.
  for (size_t index = 0; index < own.size(); ++index) {
    if (runnable.uses_state || request.method.is_changed[index]) own[index] = DeepCopy(context, own[index]);
  }
  try {
    AddOutput(context, runnable.executor.Run(own.data(), request.threads, request.observer), result);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    const std::string cause =
        "The model fails on (" + Join(DescribeArguments(arguments), ", ") + "): " + Condense(error.what());
    if (IsOutOfMemory(error)) throw BadInput(cause, "Use a smaller input.", code::kOutOfMemory);
    const auto& example = request.method.example;
    throw BadInput(
        cause,
        "Its signature is " + request.method.signature.text +
            (example ? "; the plan was made with " +
                           Join(DescribeArguments({example->arguments.begin(), example->arguments.end()}), ", ")
                     : "") +
            ". Match its shapes and types; --input x.npy:float32 converts a file.",
        code::kBadArguments);
  }
}

}  // namespace torchrun
