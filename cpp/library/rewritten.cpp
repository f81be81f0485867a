#include "library/rewritten.h"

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

Rewritten::Rewritten(const Method& method, const Settings& settings, const Stack& example) : method_(method) {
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
    choice_.dropped.push_back({rewrite::kFreeze, reason});
    watch_.reset();
    return;
  }
  c10::IValue expected;
  try {
    if (ObstacleTo(method).empty()) expected = Observe(method, method, example);
  } catch (const std::exception& error) {
    if (IsOutOfMemory(error)) throw;
    throw BadInput(
        "The model fails on the example (" + Join(DescribeArguments(example), ", ") + "): " + Condense(error.what()),
        "Give one value for each argument of " + method.Signature() + ".", code::kBadArguments);
  }
  choice_ = Choose(method, settings, example, expected);
  choice_.answer = {};
  if (!choice_.variant) watch_.reset();
  layouts_.Learn(LayoutsOf(example), expected);
  for (const at::Tensor& parameter : method.model().module().parameters()) parameters_.push_back(parameter);
}

const std::string* Rewritten::FindChange(const c10::ivalue::Object& self) const {
  return watch_ ? watch_->FindChange(self) : nullptr;
}

std::optional<c10::IValue> Rewritten::TryCall(const Stack& arguments, const Layouts& layouts) const {
  const bool is_autocast = !c10::impl::tls_is_dispatch_key_excluded(c10::DispatchKey::AutocastCPU);
  const Layouts* outputs = layouts_.For(layouts);
  if (is_autocast || !outputs || NeedGradients(arguments)) return std::nullopt;
  const std::optional<c10::IValue> answer = CallVariant(arguments, *outputs);
  const bool would_have_gradients =
      c10::GradMode::is_enabled() &&
      std::any_of(parameters_.begin(), parameters_.end(), [](const at::Tensor& each) { return each.requires_grad(); });
  if (answer && would_have_gradients) return MapTensors(*answer, FailingBackward);
  return answer;
}

std::optional<c10::IValue> Rewritten::CallVariant(const Stack& arguments, const Layouts& outputs) const {
  const BelowAutograd mode;
  try {
    size_t number = 0;
    return MapTensors(choice_.variant->Call(arguments), [&](const at::Tensor& output) {
      // Programs write to outputs.
      return LaidOutAs(choice_.variant->HoldsAsConstant(output) ? output.clone() : output, outputs, number++);
    });
  } catch (const std::exception&) {
    if (method_.has_effects()) throw;
    return std::nullopt;
  }
}

}  // namespace torchrun
