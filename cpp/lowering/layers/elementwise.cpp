// Activations, sums, products and batch norms that no other layer has taken in.
#include <ATen/ExpandUtils.h>

#include <numeric>

#include "kernels/rows.h"
#include "lowering/layers/layers.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

// activation(x * factor + addend), laid out as x is. The others may be null, and must expand to x's shape.
bool MapElements(Call& call, const char* name, const at::Tensor& x, const at::Tensor* factor, const at::Tensor* addend,
                 const kernels::Activation& activation) {
  const std::array<const at::Tensor*, 3> operands{&x, factor, addend};
  for (const at::Tensor* operand : {factor, addend}) {
    if (operand && !at::is_expandable_to(operand->sizes(), x.sizes())) return false;
  }
  // From the innermost axis outwards, joining those that follow each other in all operands.
  at::DimVector order(x.dim()), strides(x.dim());
  std::iota(order.rbegin(), order.rend(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) { return x.stride(a) < x.stride(b); });
  int64_t sizes[] = {1, 1, 1}, level_strides[3][3] = {}, level = -1, dense_stride = 1;
  for (const int64_t axis : order) {
    const int64_t size = x.size(axis);
    strides[axis] = std::exchange(dense_stride, dense_stride * size);
    if (size == 1) continue;
    int64_t own[3] = {};
    bool joins = level >= 0;
    for (int i = 0; i < 3; ++i) {
      if (!operands[i]) continue;
      const int64_t from_end = axis - x.dim();
      if (-from_end <= operands[i]->dim() && operands[i]->size(from_end) > 1) own[i] = operands[i]->stride(from_end);
      if (level < 0 && own[i] != 1) return false;
      joins = joins && own[i] == level_strides[level][i] * sizes[level];
    }
    if (!joins && ++level == 3) return false;
    if (!joins) std::copy_n(own, 3, level_strides[level]);
    sizes[level] *= size;
  }
  call.Serve(name);
  const auto stacked = [&](int i) {
    return operands[i] ? kernels::Stacked{DataOf(*operands[i]), level_strides[2][i], level_strides[1][i]}
                       : kernels::Stacked{};
  };
  call.outputs = {NewFloats(x.sizes(), strides)};
  kernels::Map(call.context, {sizes[2], sizes[1], sizes[0], stacked(0), stacked(1), stacked(2), activation},
               DataOf(call.outputs[0]));
  return true;
}

Layer BatchNormLayer(const ChannelMap& norm, const kernels::Activation& activation) {
  return [=](Call& call) {
    const at::Tensor* x = call.Floats(0);
    if (!x || x->dim() < 2 || x->size(1) != norm.factor.size(0) || !IsChannelsLast(*x)) return false;
    at::DimVector shape(x->dim() - 1, 1);
    shape[0] = x->size(1);
    const at::Tensor factors = norm.factor.view(shape), addends = norm.addend.view(shape);
    return MapElements(call, "batch_norm", *x, &factors, &addends, activation);
  };
}

bool IsOneNumber(const Value* value) {
  const auto constant = torch::jit::toIValue(value);
  return !IsTensor(value) || (constant && constant->toTensor().numel() == 1);
}

}  // namespace

Layer ActivationLayer(const kernels::Activation& activation) {
  return [=](Call& call) {
    return call.Floats(0) && MapElements(call, "activation", *call.Floats(0), nullptr, nullptr, activation);
  };
}

Layer ArithmeticLayer(bool multiplies, const kernels::Activation& activation) {
  return [=](Call& call) {
    const at::Tensor *x = call.Floats(0), *other = call.Floats(1);
    if (!x || !other) return false;
    if (x->numel() < other->numel()) std::swap(x, other);
    return multiplies ? MapElements(call, "multiply", *x, other, nullptr, activation)
                      : MapElements(call, "add", *x, nullptr, other, activation);
  };
}

void MatchElementwise(Editor& editor) {
  if (!editor.WantsOurs(rewrite::kVectorOps)) return;
  for (Node* node : editor.Find({"aten::batch_norm", "aten::add", "aten::mul", "torchrun::add", "torchrun::mul"})) {
    const auto norm = MatchBatchNorm(node);
    const bool multiplies = IsArithmetic(node, "mul");
    const bool is_arithmetic = (multiplies || IsPlainSum(node)) && editor.LooksReal(node->output()) &&
                               !IsOneNumber(node->input(0)) && !IsOneNumber(node->input(1));
    if (!editor.MayChangeLayout(node) || !(norm ? editor.AreStable(node->inputs().slice(1)) : is_arithmetic)) continue;
    Chain chain{{node}, node->inputs().slice(0, norm ? 1 : 2).vec()};
    const kernels::Activation activation = editor.TakeActivation(chain);
    editor.Replace(chain, rewrite::kVectorOps,
                   norm ? BatchNormLayer(*norm, activation) : ArithmeticLayer(multiplies, activation));
  }
  for (Node* node : editor.Find({"aten::relu", "aten::relu6", "aten::hardtanh", "aten::clamp", "aten::clip",
                                 "aten::leaky_relu", "aten::elu", "aten::gelu", "aten::silu", "aten::mish",
                                 "aten::sigmoid", "aten::tanh", "aten::hardswish", "aten::hardsigmoid"})) {
    if (const auto activation = MatchActivation(node); activation && editor.MayChangeLayout(node))
      editor.Replace({{node}, {node->input(0)}}, rewrite::kVectorOps, ActivationLayer(*activation));
  }
}

}  // namespace torchrun
