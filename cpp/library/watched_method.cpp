#include "library/watched_method.h"

#include <ATen/core/LegacyTypeDispatch.h>

#include "api/environment.h"
#include "base/error.h"
#include "base/model_file.h"
#include "library/gradients.h"
#include "lowering/model/training.h"

namespace torchrun {
namespace {

// As quick as inference mode, whose tensors the program could not go on to change.
struct BelowAutograd {
  const c10::NoGradGuard no_gradients;
  const at::AutoDispatchBelowADInplaceOrView below;
  const WholeTeams whole_teams;
};

}  // namespace

WatchedMethod::WatchedMethod(OptimisedModel& model, const Method& method, const Settings& settings,
                             const Stack& example)
    : model_(model), method_(method) {
  if (settings.optimize == "none") return;
  if (IsInTraining(method.model().module(), method.Inlined())) {
    throw BadInput("The model is in training mode, in which its dropout or batch norms act otherwise.",
                   "Call eval() on it first or, if it was traced that way, give torchpkg::load the mode \"eval\".",
                   code::kUnsupportedModel);
  }
  const BelowAutograd mode;
  if (const std::string name = watch_.emplace(method).unreadable(); !name.empty()) {
    const std::string reason =
        "its " + name + " is not an ordinary tensor on the CPU, so no change to it could be seen";
    if (settings.precision != "fp32")
      throw BadInput("--precision cannot be applied: " + reason + ".", "Name it in Options::keep, or use fp32.");
    unwatchable_.emplace().dropped.push_back({rewrite::kFreeze, reason});
    watch_.reset();
    return;
  }
  std::optional<c10::IValue> plain_answer;
  try {
    plain_answer = model.Optimise(method, settings, example).plain;
  } catch (const std::exception& error) {
    if (IsOutOfMemory(error) || dynamic_cast<const Error*>(&error)) throw;
    throw BadInput(
        "The model fails on the example (" + Join(DescribeArguments(example), ", ") + "): " + Condense(error.what()),
        "Give one value for each argument of " + method.Signature() + ".", code::kBadArguments);
  }
  if (!choice().planned) watch_.reset();
  if (plain_answer) layouts_.Learn(LayoutsOf(example), *plain_answer);
  for (const at::Tensor& parameter : method.model().module().parameters()) parameters_.push_back(parameter);
}

const std::string* WatchedMethod::FindChange(const c10::ivalue::Object& self) const {
  return watch_ ? watch_->FindChange(self) : nullptr;
}

std::optional<c10::IValue> WatchedMethod::TryCall(const Stack& arguments, const Layouts& layouts) const {
  const bool is_autocast = !c10::impl::tls_is_dispatch_key_excluded(c10::DispatchKey::AutocastCPU);
  const Layouts* outputs = layouts_.For(layouts);
  if (is_autocast || !outputs || NeedGradients(arguments)) return std::nullopt;
  const c10::IValue answer = CallPlan(arguments, *outputs);
  const bool would_have_gradients =
      c10::GradMode::is_enabled() &&
      std::any_of(parameters_.begin(), parameters_.end(), [](const at::Tensor& each) { return each.requires_grad(); });
  return would_have_gradients ? MapTensors(answer, FailingBackward) : answer;
}

c10::IValue WatchedMethod::CallPlan(const Stack& arguments, const Layouts& outputs) const {
  const BelowAutograd mode;
  size_t number = 0;
  return MapTensors(model_.Call(method_, arguments), [&](const at::Tensor& output) {
    // Programs write to outputs.
    return LaidOutAs(choice().planned->HoldsAsConstant(output) ? output.clone() : output, outputs, number++);
  });
}

}  // namespace torchrun
