#include "lowering/model/adapt.h"

#include <torch/csrc/jit/passes/constant_propagation.h>
#include <torch/csrc/jit/passes/inliner.h>

#include "base/text.h"
#include "lowering/model/aliases.h"

namespace torchrun {
namespace {

std::optional<c10::IValue> OtherDevice(c10::Device device, const torch::jit::Node* node, size_t input) {
  const bool names_device = node->kind() == c10::aten::device;
  if (!names_device && node->input(input)->type()->kind() != c10::TypeKind::DeviceObjType) return std::nullopt;
  const auto given = torch::jit::toIValue(node->input(input));
  if (given && given->isDevice() && given->toDevice().type() != device.type() && !given->toDevice().is_meta())
    return device;
  const std::string kind = c10::DeviceTypeName(device.type(), /*lower_case=*/true);
  if (given && given->isString() && given->toStringRef() != "meta" && !StartsWith(given->toStringRef(), kind))
    return device.str();
  return std::nullopt;
}

}  // namespace

std::vector<GraphPtr> GraphsOf(const torch::jit::Module& module) {
  std::vector<GraphPtr> graphs;
  for (const torch::jit::Method& method : module.get_methods()) {
    if (method.function().isGraphFunction()) graphs.push_back(method.graph());
  }
  return graphs;
}

bool ReplaceInputs(const GraphPtr& graph, const InputReplacement& replacement) {
  bool changed = false;
  ForEachNode(graph->block(), [&](Node* node) {
    for (size_t i = 0; i < node->inputs().size(); ++i) {
      if (const std::optional<c10::IValue> constant = replacement(node, i)) {
        node->replaceInput(i, ConstantBefore(node, *constant));
        changed = true;
      }
    }
  });
  return changed;
}

bool MoveCodeTo(c10::Device device, const torch::jit::Module& module) {
  bool changed = false;
  const auto replacement = [&](const Node* node, size_t input) { return OtherDevice(device, node, input); };
  for (const torch::jit::Module& part : module.modules()) {
    for (const GraphPtr& graph : GraphsOf(part)) changed |= ReplaceInputs(graph, replacement);
  }
  return changed;
}

std::optional<c10::IValue> AttributeOrConstant(const Value* value, const torch::jit::Module& module) {
  const Node* node = value->node();
  if (node->kind() == c10::prim::Param && value->type() == module.type()) return module._ivalue();
  if (node->kind() != c10::prim::GetAttr) return torch::jit::toIValue(value);
  const auto owner = AttributeOrConstant(node->input(), module);
  if (!owner || !owner->isObject()) return std::nullopt;
  return owner->toObjectRef().getAttr(node->s(c10::attr::name));
}

void LetViewsTakeAnyLayout(const GraphPtr& graph) {
  std::vector<Node*> views;
  const Aliases aliases(graph);
  for (Node* view : NodesOf(graph, {"aten::view", "aten::view_as"})) {
    const bool changes_type = view->input(1)->type()->kind() == c10::TypeKind::IntType;
    if (!aliases.IsWritten(view->input(0)) && !changes_type) views.push_back(view);
  }
  for (Node* view : views)
    Respell(view, view->kind() == c10::aten::view ? "aten::reshape" : "aten::reshape_as", view->inputs());
}

void InlineForEvaluation(GraphPtr graph, const torch::jit::Module& module) {
  torch::jit::Inline(*graph);
  for (Node* flag : NodesOf(graph, {"prim::GetAttr"})) {
    if (flag->s(c10::attr::name) != "training") continue;
    if (const auto value = AttributeOrConstant(flag->output(), module); value && value->isBool())
      flag->output()->replaceAllUsesWith(ConstantBefore(flag, *value));
  }
  torch::jit::ConstantPropagationImmutableTypes(graph);
}

}  // namespace torchrun
