#include "library/gradients.h"

#include <torch/csrc/autograd/functions/basic_ops.h>

#include <unordered_set>

namespace torchrun {
namespace {

constexpr char kNoGradients[] =
    "A module from torchpkg::optimize has no gradients for its weights. Train the plain module, or call this one under "
    "NoGradGuard.";

// As where one optimised module feeds another.
bool FailsAnyway(const at::Tensor& tensor) {
  std::unordered_set<const torch::autograd::Node*> seen{nullptr};
  for (std::vector<const torch::autograd::Node*> pending{tensor.grad_fn().get()}; !pending.empty();) {
    const torch::autograd::Node* node = pending.back();
    pending.pop_back();
    if (!seen.insert(node).second) continue;
    const auto* error = dynamic_cast<const torch::autograd::Error*>(node);
    if (error && error->msg == kNoGradients) return true;
    for (const auto& edge : node->next_edges()) pending.push_back(edge.function.get());
  }
  return false;
}

}  // namespace

bool NeedGradients(const Stack& arguments) {
  bool need = false;
  if (!c10::GradMode::is_enabled()) return need;
  for (const c10::IValue& argument : arguments) {
    argument.visit([&](const c10::IValue& part) {
      return need = need || (part.isTensor() && part.toTensor().requires_grad() && !FailsAnyway(part.toTensor()));
    });
  }
  return need;
}

at::Tensor FailingBackward(const at::Tensor& output) {
  if (output.is_inference() || !(output.is_floating_point() || output.is_complex())) return output;
  return torch::autograd::DelayedError(kNoGradients, 1).apply({output.detach().requires_grad_()})[0];
}

}  // namespace torchrun
