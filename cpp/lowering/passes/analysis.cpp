#include "lowering/passes/analysis.h"

#include "lowering/model/grid_operators.h"
#include "lowering/passes/weight.h"

namespace torchrun {
namespace {

bool IsConvolution(const Node* node) {
  return Is(node, {"aten::conv1d", "aten::conv2d", "aten::convolution", "aten::_convolution", "aten::_convolution_mode",
                   "aten::conv_transpose1d", "aten::conv_transpose2d"});
}

// Whether libtorch lays its result out in the standard way, if its inputs are.
bool KeepsStandardLayout(const Node* node) {
  if (node->kind() == c10::prim::Constant || Weight::IsDeferred(node)) {
    const std::optional<Weight> weight = Weight::Of(node->output());
    return weight && weight->parts[0].is_contiguous() &&
           weight->parts[0].suggest_memory_format() == at::MemoryFormat::Contiguous;
  }
  return IsConvolution(node) || MatchActivation(node) || IsArithmetic(node, "add") || IsArithmetic(node, "mul") ||
         IsArithmetic(node, "div") ||
         Is(node, {"aten::batch_norm", "aten::max_pool2d", "aten::avg_pool2d", "aten::adaptive_avg_pool2d", "aten::cat",
                   "aten::upsample_nearest2d", "aten::upsample_bilinear2d", "aten::pad", "aten::sub",
                   "prim::ListConstruct", kOnGrid, kOnOwnGrid});
}

bool IsViewOrCopy(const Node* node) {
  // `to` has a layout of its own only if it is given one.
  if (node->kind() == c10::aten::to)
    return node->hasNamedInput("memory_format") && !node->namedInput("memory_format")->mustBeNone();
  return Is(node, {"aten::view", "aten::view_as", "aten::reshape", "aten::reshape_as", "aten::flatten", "aten::ravel",
                   "aten::contiguous"});
}

bool MayHoldTensors(const Value* value) {
  const c10::TypePtr& type = value->type();
  return !type->isSubtypeOf(*c10::NumberType::get()) && !type->isSubtypeOf(*c10::ListType::ofInts()) &&
         type->kind() != c10::TypeKind::BoolType && value->node()->kind() != c10::prim::Constant;
}

}  // namespace

bool ReadsLayout(const Node* node) {
  const bool changes_type = node->kind() == c10::aten::view && node->input(1)->type()->kind() == c10::TypeKind::IntType;
  return changes_type ||
         Is(node, {"aten::as_strided", "aten::as_strided_", "aten::as_strided_copy", "aten::as_strided_scatter",
                   "aten::stride", "aten::storage_offset", "aten::is_contiguous", "aten::view_as_complex",
                   "aten::resize_", "aten::resize_as_", "aten::set_", "aten::_unsafe_view", "aten::native_group_norm"});
}

Analysis::Analysis(const GraphPtr& graph) : aliases_(graph) {
  standard_.insert(graph->inputs().begin(), graph->inputs().end());  // arguments come as dense arrays
  ForEachNode(graph->block(), [&](Node* node) {
    const auto is_standard = [&](const Value* input) {
      return standard_.count(input) || (!MayHoldTensors(input) && !IsTensor(input));
    };
    if (KeepsStandardLayout(node) && std::all_of(node->inputs().begin(), node->inputs().end(), is_standard))
      standard_.insert(node->output());
    const bool makes_reals = IsConvolution(node) || MatchActivation(node) || node->kind() == c10::prim::If ||
                             Is(node, {"aten::linear", "aten::embedding", "aten::layer_norm", "aten::batch_norm",
                                       "aten::lstm", "aten::gru", kOnGrid, kOnOwnGrid});
    const auto inputs = node->inputs();
    if (!makes_reals && std::none_of(inputs.begin(), inputs.end(), [&](Value* input) { return LooksReal(input); }))
      return;
    for (const Value* output : node->outputs()) {
      if (MayHoldTensors(output)) real_.insert(output);
    }
  });
  ForEachNode(graph->block(), [&](Node* node) {
    if (!ReadsLayout(node) && !IsForeign(node) && !(IsViewOrCopy(node) && aliases_.IsWritten(node->output()))) return;
    for (const Value* input : node->inputs()) Pin(input);
  });
}

void Analysis::PinState(const std::vector<Node*>& accesses) {
  for (const Node* access : accesses) Pin(access->outputs().empty() ? access->input(1) : access->output());
}

bool Analysis::HasStandardLayout(const Node* node) const {
  return IsConvolution(node) && standard_.count(node->output());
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
    const bool is_attribute = node->kind() == c10::prim::GetAttr && node->input()->type()->is_module();
    if (node->kind() == c10::aten::linear || HasStandardLayout(node) || is_attribute) continue;
    const bool keeps_layout = Is(node, {"aten::index_copy_", "aten::index_put_", "aten::copy_"});
    follow(keeps_layout ? node->inputs().slice(0, 1) : node->inputs());
    for (const torch::jit::Block* block : node->blocks()) follow(block->outputs());
  }
}

}  // namespace torchrun
