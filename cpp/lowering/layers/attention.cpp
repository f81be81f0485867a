// Attention, as one operator or written out as products and a softmax.
#include "kernels/attention.h"

#include <ATen/ExpandUtils.h>

#include "lowering/layers/layers.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

constexpr int64_t kLeastRowsToPack = 4;

enum class Mask { kAdded, kAddedOrAllows, kHides };

struct AttentionArguments {
  at::Tensor query, key, value;  // [batch][head][position][feature], of which the first two may be missing
  const c10::IValue& mask;
  Mask meaning;
  kernels::SoftmaxRow softmax;
  bool is_causal = false, shares_heads = false;
};

kernels::Heads HeadsOf(const at::Tensor& tensor) {
  const int64_t rank = tensor.dim();
  const auto stride = [&](int64_t axis) { return tensor.size(axis) == 1 ? 0 : tensor.stride(axis); };
  return {DataOf(tensor), rank > 2 ? stride(0) : 0, rank > 3 ? stride(1) : 0, stride(-2), tensor.stride(-1)};
}

// As floats of the scores' shape, with adjacent keys. Undefined for an unusual one.
at::Tensor MaskFor(at::IntArrayRef scores, const at::Tensor& given, Mask meaning) {
  const bool is_bool = given.defined() && given.scalar_type() == at::kBool;
  if (!IsOrdinary(given) || !at::is_expandable_to(given.sizes(), scores) || given.dim() == 0 ||
      !(is_bool ? meaning != Mask::kAdded : given.scalar_type() == at::kFloat && meaning != Mask::kHides))
    return {};
  at::Tensor mask = given;
  at::DimVector shape(given.sizes());
  for (int64_t axis = 0; axis + 1 < given.dim(); ++axis) {
    if (given.stride(axis) == 0 && shape[axis] > 1) mask = mask.narrow(axis, 0, shape[axis] = 1);
  }
  if (std::exchange(shape.back(), scores.back()) != scores.back()) mask = mask.expand(shape);
  mask = mask.contiguous();
  if (is_bool) {
    const float values[] = {meaning == Mask::kHides ? 0 : -INFINITY, meaning == Mask::kHides ? 1.f : 0};
    const at::Tensor flags = std::exchange(mask, NewFloats(shape));
    const auto* first = static_cast<const uint8_t*>(flags.data_ptr());
    std::transform(first, first + flags.numel(), DataOf(mask), [&](uint8_t flag) { return values[flag != 0]; });
  }
  return mask.expand(scores);
}

bool Attend(Call& call, const AttentionArguments& given) {
  const at::Tensor &key = given.key, &value = given.value;
  const int64_t rank = given.query.dim();
  if (rank < 2 || rank > 4 || key.dim() != rank || value.dim() != rank || key.size(-1) != given.query.size(-1) ||
      key.sizes().slice(0, rank - 1) != value.sizes().slice(0, rank - 1))
    return false;
  const at::Tensor query = given.query.stride(-1) == 1 ? given.query : given.query.contiguous();
  kernels::Attention a{HeadsOf(query),
                       HeadsOf(key),
                       HeadsOf(value),
                       {},
                       rank > 2 ? query.size(0) : 1,
                       rank > 3 ? query.size(1) : 1,
                       query.size(-2),
                       key.size(-2),
                       query.size(-1),
                       value.size(-1),
                       given.softmax,
                       given.is_causal};
  const int64_t key_heads = rank > 3 ? key.size(1) : 1;
  a.heads_per_key = a.heads / key_heads;
  if ((rank > 2 && key.size(0) != a.batches && key.size(0) != 1) || a.heads_per_key * key_heads != a.heads ||
      (a.heads_per_key > 1 && key_heads > 1 && !given.shares_heads))
    return false;
  at::DimVector shape(query.sizes());
  shape.back() = a.keys;
  const at::Tensor mask = given.mask.isTensor() ? MaskFor(shape, given.mask.toTensor(), given.meaning) : at::Tensor();
  if (!mask.defined() && !given.mask.isNone()) return false;
  if (mask.defined()) a.mask = HeadsOf(mask);
  a.softmax.mask_fills = given.meaning == Mask::kHides;

  const kernels::Kernel& kernel = *kernels::Select(kernels::Operation::kGemm);
  call.Serve("packed_attention", kernel.name);
  const int64_t width = a.heads * a.value_features;
  shape.back() = a.value_features;
  call.outputs = {rank == 4 ? NewFloats(shape, {a.queries * width, a.value_features, width, 1}) : NewFloats(shape)};
  return kernels::Attend(call.context, *kernel.gemm, a, DataOf(call.outputs[0]));
}

// With the inputs of scaled_dot_product_attention.
bool AttendAsOperator(Call& call) {
  const auto& in = call.inputs;
  const at::Tensor *query = call.Floats(0), *key = call.Floats(1), *value = call.Floats(2);
  if (!query || !key || !value || query->dim() < 2 || in[4].toDouble() != 0 || (in[5].toBool() && !in[3].isNone()))
    return false;
  kernels::SoftmaxRow softmax{};
  softmax.scale = in[6].toOptional<double>().value_or(1 / std::sqrt(query->size(-1)));
  softmax.hidden_gives_zeros = true;
  return Attend(call, {*query, *key, *value, in[3], Mask::kAddedOrAllows, softmax, in[5].toBool(), in[7].toBool()});
}

std::optional<double> AsNumber(const c10::IValue& value) {
  if (value.isInt() || value.isDouble()) return value.toScalar().toDouble();
  if (!value.isTensor() || !IsOrdinary(value.toTensor()) || value.toTensor().dim() > 0 || value.toTensor().is_complex())
    return std::nullopt;
  return value.toTensor().item<double>();
}

// softmax(mask(query @ key * scale)) @ value. Its inputs: those three tensors, the mask, the scale, the mask's filling.
struct WrittenOut {
  Mask meaning = Mask::kAdded;
  bool divides = false, needs_three_axes = false;
  int64_t axis = -1;

  bool operator()(Call& call) const {
    const at::Tensor *query = call.Floats(0), *key = call.Floats(1), *value = call.Floats(2);
    const auto number = [&](int input) { return call.inputs[input].isNone() ? 1 : AsNumber(call.inputs[input]); };
    const auto scale = number(4), fill = number(5);
    if (!query || !key || !value || !scale || !fill || key->dim() < 2 || (axis != -1 && axis != query->dim() - 1) ||
        (needs_three_axes && (query->dim() != 3 || key->size(0) != query->size(0))))
      return false;
    kernels::SoftmaxRow softmax{};
    softmax.scale = divides ? 1 / *scale : *scale;
    softmax.fill = *fill;
    return Attend(call, {*query, key->transpose(-1, -2), *value, call.inputs[3], meaning, softmax});
  }
};

// Where attention has a form of its own, or its weights are an answer too.
bool MultiplyActivations(Call& call, bool needs_three_axes) {
  const at::Tensor *given = call.Floats(0), *right = call.Floats(1);
  const int64_t rank = given ? given->dim() : 0;
  // With few rows, packing the right side would take longer than the product.
  if (!right || rank < 3 || rank > 4 || right->dim() != rank || given->size(-1) != right->size(-2) ||
      given->size(-2) < kLeastRowsToPack || (needs_three_axes && (rank != 3 || right->size(0) != given->size(0))) ||
      !at::is_expandable_to(right->sizes().slice(0, rank - 2), given->sizes().slice(0, rank - 2)))
    return false;
  const kernels::Kernel& kernel = *kernels::Select(kernels::Operation::kGemm);
  call.Serve("packed_matmul", kernel.name);
  const at::Tensor left = given->stride(-1) == 1 ? *given : given->contiguous();
  at::DimVector shape(left.sizes());
  shape.back() = right->size(-1);
  call.outputs = {NewFloats(shape)};
  kernels::MultiplyHeads(
      call.context, *kernel.gemm,
      {HeadsOf(left), HeadsOf(*right), shape[0], rank == 4 ? shape[1] : 1, left.size(-2), left.size(-1), shape.back()},
      DataOf(call.outputs[0]));
  return true;
}

bool IsProduct(const Node* node) { return Is(node, {"aten::matmul", "aten::bmm"}) && node->inputs().size() == 2; }
bool IsFloatType(const Value* type) { return IsConstant(type, static_cast<int64_t>(at::kFloat)); }

// Follows the scores from the product that makes them.
void MatchWrittenOut(Editor& editor, Node* product) {
  const bool adds_mask = product->kind() == c10::aten::baddbmm;
  if (adds_mask ? product->inputs().size() != 5 || !IsConstant(product->input(3), 1) : !IsProduct(product)) return;
  Chain chain{{product},
              {product->input(adds_mask), product->input(1 + adds_mask), nullptr, nullptr, nullptr, nullptr}};
  Value *&value = chain.inputs[2], *&mask = chain.inputs[3], *&scale = chain.inputs[4], *&fill = chain.inputs[5];
  if (adds_mask) {
    mask = product->input(0);
    scale = product->input(4);
  }
  WrittenOut layer;
  Node* next = editor.Next(chain);
  const auto scores_are_first = [&] { return next->input(0) == chain.nodes.back()->output(); };
  const auto advance = [&] {
    chain.nodes.push_back(next);
    next = editor.Next(chain);
  };
  if (!adds_mask && (IsArithmetic(next, "mul") || IsArithmetic(next, "div"))) {
    layer.divides = IsArithmetic(next, "div");
    if (layer.divides && !scores_are_first()) return;
    scale = next->input(scores_are_first());
    advance();
  }
  if (!adds_mask && IsPlainSum(next)) {
    mask = next->input(scores_are_first());
    advance();
  } else if (!adds_mask && Is(next, {"aten::masked_fill"}) && scores_are_first()) {
    layer.meaning = Mask::kHides;
    mask = next->input(1);
    fill = next->input(2);
    advance();
  }
  if (!Is(next, {"aten::softmax"}) || !NumberConstant(next->input(1)) ||
      !(next->input(2)->mustBeNone() || IsFloatType(next->input(2))))
    return;
  layer.axis = *NumberConstant(next->input(1));
  advance();
  const auto is_constant = [](const Value* input) { return input->node()->kind() == c10::prim::Constant; };
  if (Is(next, {"aten::to"}) && IsFloatType(next->input(1)) &&
      std::all_of(next->inputs().begin() + 1, next->inputs().end(), is_constant))
    advance();
  if (!IsProduct(next) || !scores_are_first()) return;
  value = next->input(1);
  layer.needs_three_axes = product->kind() != c10::aten::matmul || next->kind() != c10::aten::matmul;
  chain.nodes.push_back(next);
  editor.Replace(chain, rewrite::kPackedAttention, layer);
}

}  // namespace

void MatchAttention(Editor& editor) {
  if (!editor.WantsOurs(rewrite::kPackedAttention)) return;
  for (Node* node : editor.Find({"aten::scaled_dot_product_attention"})) {
    if (node->inputs().size() == 8 && editor.MayChangeLayout(node))
      editor.Replace({{node}, node->inputs().vec()}, rewrite::kPackedAttention, AttendAsOperator);
  }
  for (Node* node : editor.Find({"aten::matmul", "aten::bmm", "aten::baddbmm"})) MatchWrittenOut(editor, node);
  for (Node* node : editor.Find({"aten::matmul", "aten::bmm"})) {
    if (!IsProduct(node) || !editor.MayChangeLayout(node)) continue;
    editor.Replace({{node}, node->inputs().vec()}, rewrite::kPackedAttention,
                   [is_bmm = node->kind() == c10::aten::bmm](Call& call) { return MultiplyActivations(call, is_bmm); });
  }
}

}  // namespace torchrun
