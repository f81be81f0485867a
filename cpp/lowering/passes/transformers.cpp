#include <torch/csrc/jit/api/compilation_unit.h>
#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/frontend/resolver.h>
#include <torch/csrc/jit/passes/constant_propagation.h>
#include <torch/csrc/jit/passes/inliner.h>

#include "lowering/passes/passes.h"

namespace torchrun {
namespace {

// As in libtorch, any mask hides where it is not zero, and one of type 1 has a row for each sequence.
constexpr char kSpelledOut[] = R"(
def project(x, weight, bias, size: int, heads: int, part: int):
    y = torch.linear(x, weight.narrow(0, part * size, size), bias.narrow(0, part * size, size))
    return y.unflatten(2, [heads, size // heads]).transpose(1, 2)

def attention(query, key, value, size: int, heads: int, weight, bias, out_weight, out_bias, mask: Optional[Tensor],
              needs_weights: bool, averages_weights: bool, mask_type: Optional[int]):
    q = project(query, weight, bias, size, heads, 0)
    k = project(key, weight, bias, size, heads, 1).transpose(2, 3)
    v = project(value, weight, bias, size, heads, 2)
    scale = float(size // heads) ** -0.5
    if mask is None:
        y = (q.matmul(k) * scale).softmax(-1).matmul(v)
    else:
        hidden = mask != 0
        if mask_type is not None and mask_type == 1 and mask.dim() == 2:
            hidden = hidden[:, None, None, :]
        y = (q.matmul(k) * scale).masked_fill(hidden, float("-inf")).softmax(-1).matmul(v)
    return torch.linear(y.transpose(1, 2).flatten(2), out_weight, out_bias)

def encoder(x, size: int, heads: int, weight, bias, out_weight, out_bias, uses_gelu: bool, norm_first: bool, eps: float,
            gain1, shift1, gain2, shift2, weight1, bias1, weight2, bias2, mask: Optional[Tensor],
            mask_type: Optional[int]):
    y = torch.layer_norm(x, [size], gain1, shift1, eps) if norm_first else x
    x = attention(y, y, y, size, heads, weight, bias, out_weight, out_bias, mask, False, False, mask_type) + x
    if norm_first:
        y = torch.layer_norm(x, [size], gain2, shift2, eps)
    else:
        x = torch.layer_norm(x, [size], gain1, shift1, eps)
        y = x
    y = torch.linear(y, weight1, bias1)
    x = torch.linear(torch.gelu(y) if uses_gelu else torch.relu(y), weight2, bias2) + x
    return x if norm_first else torch.layer_norm(x, [size], gain2, shift2, eps)
)";

}  // namespace

void OpenFusedTransformers(const GraphPtr& graph) {
  const auto nodes = NodesOf(graph, {"aten::_native_multi_head_attention", "aten::_transformer_encoder_layer_fwd"});
  if (nodes.empty() || !NodesOf(graph, {"aten::_nested_tensor_from_mask"}).empty()) return;
  // Never destroyed: the nodes that come from it point to its functions.
  static const torch::jit::CompilationUnit* functions = [] {
    auto* unit = new torch::jit::CompilationUnit;
    unit->define(std::nullopt, kSpelledOut, torch::jit::nativeResolver(), nullptr);
    return unit;
  }();
  for (Node* node : nodes) {
    const bool is_attention = node->outputs().size() == 2;
    GraphPtr body = toGraphFunction(functions->get_function(is_attention ? "attention" : "encoder")).graph()->copy();
    if (body->inputs().size() != node->inputs().size() || (is_attention && node->output(1)->hasUses())) continue;
    torch::jit::Inline(*body);
    for (Node* inner : body->nodes()) inner->copyMetadata(node);
    const torch::jit::WithInsertPoint guard(node);
    node->output(0)->replaceAllUsesWith(torch::jit::insertGraph(*graph, *body, node->inputs())[0]);
    node->destroy();
  }
  GraphPtr same = graph;
  torch::jit::ConstantPropagation(same, /*ignore_custom_classes=*/true);
}

}  // namespace torchrun
