#include "lowering/passes/match.h"

#include "lowering/model/aliases.h"

namespace torchrun {

bool IsConstant(const Value* value, const c10::IValue& expected) {
  const auto constant = torch::jit::toIValue(value);
  if (constant && constant->isScalar() && expected.isScalar())
    return constant->toScalar().toComplexDouble() == expected.toScalar().toComplexDouble();
  return constant && constant->isString() && expected.isString() && constant->toStringRef() == expected.toStringRef();
}

bool IsFloatType(const Value* type) { return IsConstant(type, static_cast<int64_t>(at::kFloat)); }

std::optional<double> NumberConstant(const Value* value) {
  const auto constant = torch::jit::toIValue(value);
  if (!constant || !(constant->isInt() || constant->isDouble() || constant->isBool())) return std::nullopt;
  return constant->toScalar().toDouble();
}

std::optional<std::vector<int64_t>> IntegersConstant(const Value* value) {
  const auto items = ListConstant(value);
  if (!items) return std::nullopt;
  std::vector<int64_t> integers;
  for (const c10::IValue& item : *items) {
    if (!item.isInt()) return std::nullopt;
    integers.push_back(item.toInt());
  }
  return integers;
}

at::Tensor AsFloatWeight(const c10::IValue& constant) {
  if (!constant.isTensor()) return {};
  const at::Tensor& tensor = constant.toTensor();
  if (!tensor.defined() || tensor.scalar_type() != at::kFloat || !tensor.is_cpu() || tensor.is_nested() ||
      tensor.layout() != at::kStrided || tensor.numel() == 0) {
    return {};
  }
  return tensor.detach().resolve_neg();
}

at::Tensor FloatConstant(const Value* value) {
  return AsFloatWeight(torch::jit::toIValue(value).value_or(c10::IValue()));
}

std::optional<std::vector<c10::IValue>> ListConstant(const Value* value) {
  if (const auto constant = torch::jit::toIValue(value))
    return constant->isList() ? std::optional(constant->toListRef().vec()) : std::nullopt;
  // With another user, the list might be changed.
  if (value->node()->kind() != c10::prim::ListConstruct || value->uses().size() != 1) return std::nullopt;
  std::vector<c10::IValue> items;
  for (const Value* item : value->node()->inputs()) {
    const auto constant = torch::jit::toIValue(item);
    if (!constant) return std::nullopt;
    items.push_back(*constant);
  }
  return items;
}

std::optional<bool> IsTransposed(const Node* convolution) {
  if (!convolution->hasNamedInput("transposed")) return convolution->hasNamedInput("output_padding");
  return torch::jit::constant_as<bool>(convolution->namedInput("transposed"));
}

std::optional<kernels::Activation> MatchActivation(const Node* node) {
  using A = kernels::Activation;
  if (!node || node->inputs().empty() || !IsTensor(node->input(0))) return std::nullopt;
  const size_t count = node->inputs().size();
  const auto number = [&](size_t input, float if_none) -> std::optional<float> {
    return node->input(input)->mustBeNone() ? if_none : NumberConstant(node->input(input));
  };
  static const std::map<std::string_view, A> plain = {
      {"aten::relu", {A::kClamp}},          {"aten::relu6", {A::kClamp, 0, 6}},      {"aten::silu", {A::kSilu}},
      {"aten::mish", {A::kMish}},           {"aten::sigmoid", {A::kSigmoid}},        {"aten::tanh", {A::kTanh}},
      {"aten::hardswish", {A::kHardSwish}}, {"aten::hardsigmoid", {A::kHardSigmoid}}};
  if (const auto found = plain.find(node->kind().toQualString()); found != plain.end() && count == 1)
    return found->second;
  if (Is(node, {"aten::gelu"}) && count == 2) {
    if (IsConstant(node->input(1), "none")) return A{A::kGelu};
    if (IsConstant(node->input(1), "tanh")) return A{A::kGeluTanh};
  }
  if (Is(node, {"aten::hardtanh", "aten::clamp", "aten::clip"}) && count == 3) {
    const auto low = number(1, -INFINITY), high = number(2, INFINITY);
    if (low && high && *low <= *high) return A{A::kClamp, *low, *high};
  }
  const bool is_elu =
      Is(node, {"aten::elu"}) && count == 4 && IsConstant(node->input(2), 1) && IsConstant(node->input(3), 1);
  if (is_elu || (Is(node, {"aten::leaky_relu"}) && count == 2)) {
    if (const auto slope = number(1, 0)) return A{is_elu ? A::kElu : A::kLeakyRelu, 0, 0, *slope};
  }
  return std::nullopt;
}

std::optional<ChannelMap> MatchBatchNorm(const Node* node) {
  if (!Is(node, {"aten::batch_norm"})) return std::nullopt;
  const at::Tensor weight = FloatConstant(node->input(1)), bias = FloatConstant(node->input(2));
  const at::Tensor mean = FloatConstant(node->input(3)), variance = FloatConstant(node->input(4));
  const auto epsilon = NumberConstant(node->input(7));
  if (!mean.defined() || mean.dim() != 1 || !variance.defined() || !epsilon || !IsConstant(node->input(5), false))
    return std::nullopt;
  for (int input : {1, 2, 4}) {
    const at::Tensor given = FloatConstant(node->input(input));
    if (given.defined() ? given.sizes() != mean.sizes() : !node->input(input)->mustBeNone()) return std::nullopt;
  }
  at::Tensor factor = variance.add(*epsilon).rsqrt();
  if (weight.defined()) factor = factor.mul(weight);
  return ChannelMap{factor, bias.defined() ? bias.sub(mean.mul(factor)) : mean.mul(factor).neg()};
}

bool IsArithmetic(const Node* node, std::string_view name) {
  return node && node->kind().toUnqualString() == name && !IsForeign(node) &&
         !Is(node, {"quantized::add", "quantized::mul"}) && node->inputs().size() == (name == "add" ? 3 : 2);
}

std::optional<at::ScalarType> CastType(const Node* node) {
  if (!Is(node, {"aten::to", "aten::_to_copy"}) || !node->hasNamedInput("dtype")) return std::nullopt;
  if (node->hasNamedInput("device") && !node->namedInput("device")->mustBeNone()) {
    const auto device = torch::jit::toIValue(node->namedInput("device"));
    if (!device || !device->isDevice() || !device->toDevice().is_cpu()) return std::nullopt;
  }
  const auto type = torch::jit::toIValue(node->namedInput("dtype"));
  return type && type->isInt() ? std::optional(type->toScalarType()) : std::nullopt;
}

bool IsReshape(const Node* node) {
  if (Is(node, {"aten::view"})) return node->input(1)->type()->kind() != c10::TypeKind::IntType;
  return Is(node, {"aten::reshape", "aten::_unsafe_view", "aten::flatten", "aten::unflatten"});
}

bool IsTransposition(const Node* node) {
  return Is(node, {"aten::t"}) ||
         (Is(node, {"aten::permute"}) && IntegersConstant(node->input(1)) == std::vector<int64_t>{1, 0});
}

Node* OnlyUser(const Value* value) { return value->uses().size() == 1 ? value->uses()[0].user : nullptr; }

Value* OtherOperand(const Node* node, const Value* known) {
  const auto inputs = const_cast<Node*>(node)->inputs();
  return inputs[0] == known ? inputs[1] : inputs[1] == known ? inputs[0] : nullptr;
}

Value* WithNumber(const Value* value, std::string_view operation, double number) {
  Node* const node = const_cast<Node*>(value->node());
  if (!node->kind().is_aten() || !IsArithmetic(node, operation) || !IsTensor(node->input(0)) ||
      (operation == "add" && !IsConstant(node->input(2), 1)))
    return nullptr;
  const std::optional<double> given = NumberConstant(node->input(1));
  return given && static_cast<float>(*given) == static_cast<float>(number) ? node->input(0) : nullptr;
}

bool WritesBetween(const Node* earlier, const Node* later, const std::function<bool(const Node*)>& is_harmless) {
  for (const Node* node = earlier->next(); node != later; node = node->next()) {
    if (is_harmless && is_harmless(node)) continue;
    for (const torch::jit::Block* block : node->blocks()) {
      if (WritesBetween(block->return_node(), block->return_node())) return true;
    }
    const bool only_reads =
        Is(node, {"prim::Constant", "prim::ListConstruct", "prim::ListUnpack", "prim::TupleConstruct",
                  "prim::TupleUnpack", "prim::GetAttr", "prim::If", "prim::RaiseException", "torchrun::check"});
    const c10::FunctionSchema* const schema = node->maybeSchema();
    if (!only_reads && (!schema || schema->is_mutable() || IsForeign(node))) return true;
  }
  return false;
}

bool IsPlainSum(const Node* node) {
  return IsArithmetic(node, "add") && IsTensor(node->input(0)) && IsTensor(node->input(1)) &&
         IsConstant(node->input(2), 1);
}

}  // namespace torchrun
