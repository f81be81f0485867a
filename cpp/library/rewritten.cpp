#include "library/rewritten.h"

#include <ATen/core/LegacyTypeDispatch.h>

#include <numeric>

#include "common/error.h"
#include "common/model_file.h"
#include "engine/environment.h"
#include "model/adapt.h"

namespace torchrun {
namespace {

std::vector<int64_t> LayoutOf(const at::Tensor& tensor) {
  if (tensor.layout() != at::kStrided || tensor.is_nested() || tensor.is_contiguous()) return {};
  std::vector<int64_t> axes(tensor.dim());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_sort(axes.begin(), axes.end(), [&](auto a, auto b) { return tensor.stride(a) > tensor.stride(b); });
  return axes;
}

// The kernels have no gradients, and know nothing of autocast.
bool NeedsPlain(const Stack& arguments) {
  bool needs = !c10::impl::tls_is_dispatch_key_excluded(c10::DispatchKey::AutocastCPU);
  if (!c10::GradMode::is_enabled()) return needs;
  for (const c10::IValue& argument : arguments)
    argument.visit(
        [&](const c10::IValue& part) { return needs |= part.isTensor() && part.toTensor().requires_grad(); });
  return needs;
}

// As quick as inference mode, whose tensors the program could not go on to change.
struct BelowAutograd {
  const c10::NoGradGuard no_gradients;
  const at::AutoDispatchBelowADInplaceOrView below;
  const WholeTeams whole_teams;
};

}  // namespace

Rewritten::Rewritten(const Method& method, const Settings& settings, const Stack& example)
    : method_(method), watch_(method) {
  if (settings.optimize == "none") return;
  if (IsInTraining(method.model().module(), method.Inlined())) {
    throw BadInput("The model is in training mode, in which its dropout or batch norms act otherwise.",
                   "Call eval() on it first or, if it was traced that way, read it with torchpkg::load.",
                   code::kUnsupportedModel);
  }
  const BelowAutograd mode;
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
  MapTensors(expected, [&](const at::Tensor& output) { return layouts_.push_back(LayoutOf(output)), output; });
}

std::optional<c10::IValue> Rewritten::TryCall(const Stack& arguments) const {
  if (NeedsPlain(arguments)) return std::nullopt;
  const BelowAutograd mode;
  try {
    size_t number = 0;
    return MapTensors(choice_.variant->Call(arguments),
                      [&](const at::Tensor& output) { return AsPlainGivesIt(output, number++); });
  } catch (const std::exception&) {
    if (method_.has_effects()) throw;
    return std::nullopt;
  }
}

// Programs read outputs through data_ptr(), and write to them.
at::Tensor Rewritten::AsPlainGivesIt(const at::Tensor& given, size_t number) const {
  const at::Tensor output = choice_.variant->HoldsAsConstant(given) ? given.clone() : given;
  if (output.layout() != at::kStrided || output.is_nested()) return output;
  if (number >= layouts_.size() || layouts_[number].empty() || layouts_[number].size() != output.sizes().size())
    return output.contiguous();
  const std::vector<int64_t>& axes = layouts_[number];
  std::vector<int64_t> back(axes.size());
  for (size_t i = 0; i < axes.size(); ++i) back[axes[i]] = i;
  return output.permute(axes).contiguous().permute(back);
}

}  // namespace torchrun
