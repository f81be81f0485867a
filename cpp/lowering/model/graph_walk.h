#pragma once

#include <torch/csrc/jit/ir/ir.h>

namespace torchrun {

using GraphPtr = std::shared_ptr<torch::jit::Graph>;
using torch::jit::Node;
using torch::jit::Value;
using Kinds = std::initializer_list<std::string_view>;

// In program order, into branches and loops.
template <typename Visit>
void ForEachNode(torch::jit::Block* block, const Visit& visit) {
  for (Node* node : block->nodes()) {
    visit(node);
    for (torch::jit::Block* inner : node->blocks()) ForEachNode(inner, visit);
  }
}

inline bool Is(const Node* node, Kinds kinds) {
  return node && std::count(kinds.begin(), kinds.end(), std::string_view(node->kind().toQualString())) > 0;
}

inline std::vector<Node*> NodesOf(const GraphPtr& graph, Kinds kinds) {
  std::vector<c10::Symbol> symbols;
  for (std::string_view kind : kinds) symbols.push_back(c10::Symbol::fromQualString(std::string(kind)));
  std::vector<Node*> found;
  ForEachNode(graph->block(), [&](Node* node) {
    if (std::count(symbols.begin(), symbols.end(), node->kind())) found.push_back(node);
  });
  return found;
}

inline bool IsTensor(const Value* value) { return value->type()->kind() == c10::TypeKind::TensorType; }

inline Value* ConstantBefore(Node* node, const c10::IValue& value) {
  const torch::jit::WithInsertPoint guard(node);
  return node->owningGraph()->insertConstant(value);
}

// Puts a node of another kind in the place of one with one result, a tensor.
inline Node* Respell(Node* old, const std::string& kind, at::ArrayRef<Value*> inputs) {
  Node* node = old->owningGraph()->create(c10::Symbol::fromQualString(kind), inputs)->insertBefore(old);
  node->copyMetadata(old);
  old->output()->replaceAllUsesWith(node->output()->setType(c10::TensorType::get()));
  old->destroy();
  return node;
}

}  // namespace torchrun
