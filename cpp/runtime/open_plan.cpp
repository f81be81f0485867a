#include "runtime/open_plan.h"

#include "base/model_file.h"
#include "plan/steps/cache.h"
#include "session/timing/measure.h"

namespace torchrun {
namespace {

// Not so a caller's memory, or the file's.
bool IsOwned(const plan::Value& value) {
  if (const plan::Container* container = value.AsContainer())
    return std::all_of(container->items().begin(), container->items().end(), IsOwned);
  const std::optional<plan::Tensor> tensor = value.AsTensor();
  return !tensor || tensor->is_writable;
}

// The state must never come to hold a caller's memory, whatever the file says of the arguments.
void TakeOwnership(plan::State& state) {
  for (plan::Value& part : state) {
    if (!IsOwned(part)) part = DeepCopy(OpenPlan::ContextFor(1), std::exchange(part, {}));
  }
}

plan::Value Donated(plan::Held tensor) {
  tensor.is_writable = tensor.is_donated = true;
  return ValueOf(tensor);
}

}  // namespace

kernels::Context OpenPlan::ContextFor(int threads) {
  static const kernels::Kernel* const vectors = kernels::Select(kernels::Operation::kVectors);
  if (!vectors)
    throw BadInput("A plan needs a CPU with AVX2, or an ARM64 one.", "Run the model's own file here.", code::kWrongCpu);
  return {vectors->vectors, threads, AllocateFromHeap};
}

OpenPlan::Runnable::Runnable(const plan::Plan& plan)
    : executor(plan, /*reuses_memory=*/true), writes_cache(WritesCache(plan)) {
  ForEachStep(plan.body, [&](const plan::Step& step) { uses_state |= step.kind && step.kind->uses_state(); });
}

OpenPlan::OpenPlan(const std::string& path, int threads, const plan::LibtorchKinds& libtorch_kinds)
    : file_(path, threads), model_(ReadPlan(ContextFor(threads), file_, libtorch_kinds)) {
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

double OpenPlan::Call(const Request& request, const PlanArguments& arguments, Result& result) const {
  const Runnable& runnable = runnables_.at(&request.method);
  const auto timed = [&](plan::State* state) {
    const double start = NowMs();
    return file_.WhileUnchanged([&] {
      Run(request, runnable, arguments, state, result);
      return NowMs() - start;
    });
  };
  if (!runnable.uses_state) return timed(nullptr);
  std::optional<Sequence> trial;
  double ms = 0;
  const auto advance = [&](plan::State& state) {
    try {
      ms = timed(&state);
    } catch (...) {
      TakeOwnership(state);
      throw;
    }
    TakeOwnership(state);
  };
  (request.is_trial ? trial.emplace(request.sequence) : request.sequence)
      .Advance(std::ref(advance), runnable.writes_cache);
  return ms;
}

void OpenPlan::Run(const Request& request, const Runnable& runnable, const PlanArguments& arguments, plan::State* state,
                   Result& result) const {
  const kernels::Context context = ContextFor(request.threads);
  PlanArguments own = arguments;
  for (size_t index = 0; index < own.size(); ++index) {
    if (request.donates && !runnable.uses_state) {
      own[index] = MapTensors(own[index], Donated);
    } else if (request.method.is_changed[index]) {
      own[index] = DeepCopy(context, own[index]);
    }
  }
  try {
    AddOutput(context, runnable.executor.Run(own.data(), request.threads, request.observer, state), result);
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    const std::string cause =
        "The model fails on (" + Join(DescribeArguments(arguments), ", ") + "): " + Condense(error.what());
    if (IsOutOfMemory(error)) throw BadInput(cause, "Use a smaller input.", code::kOutOfMemory);
    if (const auto past = runnable.writes_cache ? plan::AsPastTheEnd(cause) : std::nullopt) throw *past;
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
