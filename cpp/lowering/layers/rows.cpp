// Layer norm and softmax. Each layer has the inputs of its operator.
#include "kernels/rows.h"

#include <ATen/ops/full.h>

#include "lowering/layers/layers.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

bool RunLayerNorm(Call& call) {
  const at::Tensor* given = call.Floats(0);
  const at::DimVector shape = call.inputs[1].toDimVector();
  const int64_t axes = shape.size();
  if (!given || axes == 0 || given->dim() < axes || !given->sizes().slice(given->dim() - axes).equals(shape))
    return false;
  const auto parameter = [&](int input, float neutral) {
    if (call.inputs[input].isNone()) return at::full(shape, neutral, at::kFloat);
    const at::Tensor* tensor = call.Floats(input);
    return tensor && tensor->sizes().equals(shape) ? tensor->contiguous() : at::Tensor();
  };
  const at::Tensor weight = parameter(2, 1), bias = parameter(3, 0);
  if (!weight.defined() || !bias.defined()) return false;
  call.Serve("layer_norm");
  at::Tensor input = axes == 1 ? *given : given->flatten(-axes);
  call.outputs = {NewFloats(given->sizes())};
  return kernels::LayerNorm(call.context, RowsOf(input), given->numel() / weight.numel(), weight.numel(),
                            DataOf(weight), DataOf(bias), call.inputs[4].toDouble(), DataOf(call.outputs[0]));
}

bool RunSoftmax(Call& call) {
  const at::Tensor* given = call.Floats(0);
  const int64_t axis = call.inputs[1].toInt();
  const c10::IValue& type = call.inputs[2];
  if (!given || axis < -given->dim() || axis >= given->dim() || !(type.isNone() || type.toScalarType() == at::kFloat))
    return false;
  call.Serve("softmax");
  const at::Tensor input = given->is_non_overlapping_and_dense() ? *given : given->contiguous();
  const int64_t count = input.size(axis), inner = count == 1 ? input.numel() : input.stride(axis);
  call.outputs = {NewFloats(input.sizes(), input.strides())};
  kernels::Softmax(call.context, DataOf(input), input.numel() / count / inner, count, inner, DataOf(call.outputs[0]));
  return true;
}

}  // namespace

void MatchRowOperators(Editor& editor) {
  if (!editor.WantsOurs(rewrite::kVectorOps)) return;
  for (Node* node : editor.Find({"aten::layer_norm", "aten::softmax"})) {
    const bool is_norm = node->kind() == c10::aten::layer_norm;
    const bool is_usual =
        is_norm || (node->inputs().size() == 3 && node->input(1)->type()->kind() == c10::TypeKind::IntType);
    if (is_usual && editor.MayChangeLayout(node))
      editor.Replace({{node}, node->inputs().vec()}, rewrite::kVectorOps, is_norm ? RunLayerNorm : RunSoftmax);
  }
}

}  // namespace torchrun
