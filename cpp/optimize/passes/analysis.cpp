#include "optimize/passes/analysis.h"

#include "model/graph_walk.h"

namespace torchrun {
namespace {

bool IsConvolution(const Node* node) {
  return Is(node, {"aten::conv1d", "aten::conv2d", "aten::convolution", "aten::_convolution", "aten::_convolution_mode",
                   "aten::conv_transpose1d", "aten::conv_transpose2d"});
}

bool MayLeaveStandardLayout(const Node* node) {
  if (Is(node, {"aten::permute", "aten::transpose", "aten::transpose_", "aten::movedim", "aten::moveaxis",
                "aten::swapaxes", "aten::swapdims", "aten::mT", "aten::numpy_T", "aten::einsum", "prim::Loop"}))
    return true;
  const c10::FunctionSchema* schema = node->maybeSchema();
  const auto format = schema ? schema->argumentIndexWithName("memory_format") : std::nullopt;
  if (format && !node->input(*format)->mustBeNone() && !IsConstant(node->input(*format), 0)) return true;
  const at::Tensor constant = node->kind() == c10::prim::Constant ? FloatConstant(node->output()) : at::Tensor();
  return constant.defined() && constant.dim() > 2 && constant.suggest_memory_format() != at::MemoryFormat::Contiguous;
}

bool MayHoldTensors(const Value* value) {
  const c10::TypePtr& type = value->type();
  return !type->isSubtypeOf(*c10::NumberType::get()) && !type->isSubtypeOf(*c10::ListType::ofInts()) &&
         type->kind() != c10::TypeKind::BoolType && value->node()->kind() != c10::prim::Constant;
}

}  // namespace

Analysis::Analysis(const GraphPtr& graph) : aliases_(graph) {
  bool is_standard = true;
  ForEachNode(graph->block(), [&](Node* node) {
    is_standard = is_standard && !MayLeaveStandardLayout(node);
    if (is_standard && IsConvolution(node)) standard_.insert(node);
    const bool makes_reals = IsConvolution(node) || MatchActivation(node) || node->kind() == c10::prim::If ||
                             Is(node, {"aten::linear", "aten::embedding", "aten::layer_norm", "aten::batch_norm",
                                       "aten::lstm", "aten::gru"});
    const auto inputs = node->inputs();
    if (!makes_reals && std::none_of(inputs.begin(), inputs.end(), [&](Value* input) { return LooksReal(input); }))
      return;
    for (const Value* output : node->outputs()) {
      if (MayHoldTensors(output)) real_.insert(output);
    }
  });
  for (Node* view : NodesOf(graph, {"aten::view", "aten::view_as", "aten::reshape", "aten::reshape_as", "aten::flatten",
                                    "aten::ravel", "aten::contiguous", "aten::to"})) {
    // `to` has a layout of its own only if it is given one, and then it is last.
    const bool keeps_any_layout = view->kind() == c10::aten::to && view->inputs().back()->mustBeNone();
    if (!keeps_any_layout && aliases_.hasWriters(view)) Pin(view->input(0));
  }
}

// Pins whatever the value's layout could have come from.
void Analysis::Pin(const Value* start) {
  for (std::vector<const Value*> pending{start}; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    if (!MayHoldTensors(value) || !visited_.insert(value).second) continue;
    const auto follow = [&](at::ArrayRef<const Value*> values) {
      pending.insert(pending.end(), values.begin(), values.end());
    };
    for (const torch::jit::Use& use : value->uses()) {
      if (!IsTensor(value)) follow(static_cast<const Node*>(use.user)->inputs());  // they may put tensors into it
    }
    const Node* node =
        value->node()->kind() == c10::prim::Param ? value->node()->owningBlock()->owningNode() : value->node();
    if (!node) continue;
    pinned_.insert(node);
    if (node->kind() == c10::aten::linear || HasStandardLayout(node)) continue;
    follow(node->inputs());
    for (const torch::jit::Block* block : node->blocks()) follow(block->outputs());
  }
}

}  // namespace torchrun
