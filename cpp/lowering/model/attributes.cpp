#include "lowering/model/attributes.h"

namespace torchrun {
namespace {

bool IsModule(const Value* value) { return value->type()->is_module(); }

}  // namespace

std::vector<Access> AccessesOf(const GraphPtr& graph, const torch::jit::Module& root) {
  std::unordered_map<const Value*, c10::ivalue::Object*> modules{{graph->inputs()[0], root._ivalue().get()}};
  std::vector<Access> accesses;
  for (Node* node : NodesOf(graph, {"prim::GetAttr", "prim::SetAttr"})) {
    if (!IsModule(node->input(0))) continue;
    std::optional<Attribute> attribute;
    if (c10::ivalue::Object* owner = modules[node->input(0)])
      attribute.emplace(owner, owner->type()->getAttributeSlot(node->s(c10::attr::name)));
    if (node->outputs().empty() || !IsModule(node->output())) {
      accesses.push_back({node, attribute});
    } else if (attribute) {
      modules[node->output()] = attribute->first->getSlot(attribute->second).toObject().get();
    }
  }
  return accesses;
}

bool PassesModulesAround(const GraphPtr& graph) {
  bool passes = false;
  ForEachNode(graph->block(), [&](const Node* node) {
    const size_t first = node->kind() == c10::prim::GetAttr || node->kind() == c10::prim::SetAttr;
    passes |= std::any_of(node->inputs().begin() + first, node->inputs().end(), IsModule);
  });
  return passes;
}

std::optional<Attributes> AttributesOf(const GraphPtr& graph, const torch::jit::Module& root) {
  if (PassesModulesAround(graph)) return std::nullopt;
  Attributes attributes;
  for (const Access& access : AccessesOf(graph, root)) {
    if (!access.attribute) return std::nullopt;
    attributes.insert(*access.attribute);
  }
  return attributes;
}

}  // namespace torchrun
