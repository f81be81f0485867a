#include "lowering/passes/weight.h"

#include <ATen/ops/cat.h>
#include <torch/csrc/jit/runtime/custom_operator.h>

#include "lowering/passes/match.h"

namespace torchrun {
namespace {

constexpr size_t kWeightFields = 4;

Weight WeightFrom(at::ArrayRef<c10::IValue> fields) {
  const auto tensor = [&](size_t field) { return fields[field].isNone() ? at::Tensor() : fields[field].toTensor(); };
  return {fields[0].toTensorVector(), tensor(1), tensor(2), tensor(3)};
}

// Views of a tensor and of a number for each of its blocks, which broadcast together.
std::pair<at::Tensor, at::Tensor> InBlocks(at::Tensor whole, at::Tensor numbers) {
  for (int64_t axis = whole.dim() - 1; axis >= 0; --axis) {
    if (numbers.size(axis) == 1 || numbers.size(axis) == whole.size(axis)) continue;
    whole = whole.unflatten(axis, {numbers.size(axis), -1});
    numbers = numbers.unsqueeze(axis + 1);
  }
  return {whole, numbers};
}

void ComputeWeight(torch::jit::Stack& stack) {
  const Weight weight = WeightFrom(torch::jit::last(stack, kWeightFields));
  torch::jit::drop(stack, kWeightFields);
  stack.emplace_back(weight.Compute());
}

}  // namespace

std::optional<Weight> Weight::Of(const Value* value) {
  if (const Node* node = value->node(); IsDeferred(node))
    return WeightFrom(c10::fmap(node->inputs(), [](const Value* field) { return *torch::jit::toIValue(field); }));
  const at::Tensor constant = FloatConstant(value);
  return constant.defined() ? std::optional(Weight{{constant}}) : std::nullopt;
}

Value* Weight::InsertBefore(Node* user) const {
  static const torch::jit::RegisterOperators registered({torch::jit::Operator(
      "torchrun::weight(Tensor[] parts, Tensor? factor, Tensor? scale, Tensor? zero_point) -> Tensor",
      torch::jit::Operation(ComputeWeight), c10::AliasAnalysisKind::FROM_SCHEMA)});
  const auto optional = [&](const at::Tensor& field) {
    return ConstantBefore(user, field.defined() ? c10::IValue(field) : c10::IValue());
  };
  Node* node = user->owningGraph()->create(
      c10::Symbol::fromQualString("torchrun::weight"),
      {ConstantBefore(user, parts), optional(factor), optional(scale), optional(zero_point)});
  return node->insertBefore(user)->output()->setType(c10::TensorType::get());
}

std::vector<int64_t> Weight::sizes() const {
  std::vector<int64_t> sizes = parts[0].sizes().vec();
  for (size_t i = 1; i < parts.size(); ++i) sizes[0] += parts[i].size(0);
  return sizes;
}

at::Tensor Weight::Compute() const {
  at::Tensor whole = parts.size() == 1 ? parts[0] : at::cat(parts);
  if (is_quantised()) {
    whole = whole.to(at::kFloat);
    if (zero_point.defined()) {
      const auto [blocks, zero_points] = InBlocks(whole, zero_point);
      blocks.sub_(zero_points);
    }
    const auto [blocks, scales] = InBlocks(whole, scale);
    blocks.mul_(scales);
  }
  return factor.defined() ? whole.mul(factor) : whole;
}

at::Tensor Weight::Scales() const {
  if (!is_quantised() || zero_point.defined() || factor.defined() || scale.numel() != scale.size(0)) return {};
  // Packing divides by them.
  if (!scale.ge(1e-30).logical_and(scale.le(1e30)).all().item<bool>()) return {};
  const int64_t count = scale.size(0);
  return scale.reshape({count, 1}).expand({count, parts[0].size(0) / count}).flatten().contiguous();
}

Weight Weight::Viewed(const std::function<at::Tensor(const at::Tensor&)>& view) const {
  Weight viewed = *this;
  for (at::Tensor& part : viewed.parts) part = view(part);
  for (at::Tensor* field : {&viewed.factor, &viewed.scale, &viewed.zero_point}) {
    if (field->defined()) *field = view(*field);
  }
  return viewed;
}

}  // namespace torchrun
