#include "lowering/passes/weight.h"

#include <ATen/ops/cat.h>
#include <torch/csrc/jit/runtime/custom_operator.h>

#include "lowering/passes/match.h"

namespace torchrun {
namespace {

Weight WeightFrom(const c10::IValue& parts, const c10::IValue& factor) {
  return {parts.toTensorVector(), factor.isNone() ? at::Tensor() : factor.toTensor()};
}

void ComputeWeight(torch::jit::Stack& stack) {
  const c10::IValue factor = torch::jit::pop(stack);
  stack.back() = WeightFrom(stack.back(), factor).Compute();
}

}  // namespace

std::optional<Weight> Weight::Of(const Value* value) {
  if (const Node* node = value->node(); IsDeferred(node))
    return WeightFrom(*torch::jit::toIValue(node->input(0)), *torch::jit::toIValue(node->input(1)));
  const at::Tensor constant = FloatConstant(value);
  return constant.defined() ? std::optional(Weight{{constant}}) : std::nullopt;
}

Value* Weight::InsertBefore(Node* user) const {
  static const torch::jit::RegisterOperators registered(
      {torch::jit::Operator("torchrun::weight(Tensor[] parts, Tensor? factor) -> Tensor",
                            torch::jit::Operation(ComputeWeight), c10::AliasAnalysisKind::FROM_SCHEMA)});
  Node* node = user->owningGraph()->create(
      c10::Symbol::fromQualString("torchrun::weight"),
      {ConstantBefore(user, parts), ConstantBefore(user, factor.defined() ? c10::IValue(factor) : c10::IValue())});
  return node->insertBefore(user)->output()->setType(c10::TensorType::get());
}

std::vector<int64_t> Weight::sizes() const {
  std::vector<int64_t> sizes = parts[0].sizes().vec();
  for (size_t i = 1; i < parts.size(); ++i) sizes[0] += parts[i].size(0);
  return sizes;
}

at::Tensor Weight::Compute() const {
  const at::Tensor whole = parts.size() == 1 ? parts[0] : at::cat(parts);
  return factor.defined() ? whole.mul(factor) : whole;
}

Weight Weight::Viewed(const std::function<at::Tensor(const at::Tensor&)>& view) const {
  Weight viewed = *this;
  for (at::Tensor& part : viewed.parts) part = view(part);
  if (factor.defined()) viewed.factor = view(factor);
  return viewed;
}

}  // namespace torchrun
