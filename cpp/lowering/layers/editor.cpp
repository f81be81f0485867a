#include "lowering/layers/editor.h"

#include "base/text.h"
#include "lowering/passes/passes.h"

namespace torchrun {
namespace {

// The path of the module that the node came from.
std::string LayerName(Node* node) {
  std::vector<std::string> parts;
  if (const auto stack = node->callstack()) {
    for (const auto& entry : (*stack)->vec()) {
      const auto& module = std::get<2>(entry);
      if (module && module->instance_name() != "SELF" && module->instance_name() != "INSTANCE_NAME_UNKNOWN")
        parts.push_back(module->instance_name());
    }
  }
  if (parts.empty() && !node->scope()->isBlank()) return node->scope()->name().toUnqualString();
  return parts.empty() ? node->kind().toUnqualString() : Join(parts, ".");
}

GraphPtr CopyOf(const Chain& chain) {
  const auto graph = std::make_shared<torch::jit::Graph>();
  std::unordered_map<const Value*, Value*> copies;
  for (const Value* input : chain.inputs)
    copies[input] = graph->addInput()->setType(input ? input->type() : c10::NoneType::get());
  std::function<Value*(Value*)> copy_of;
  const auto copy_node = [&](Node* node) {
    Node* copy = graph->appendNode(graph->createClone(node, copy_of));
    for (size_t i = 0; i < node->outputs().size(); ++i) copies[node->output(i)] = copy->output(i);
  };
  // Whatever is not an input is a constant, or a list of them.
  copy_of = [&](Value* value) {
    if (!copies.count(value)) copy_node(value->node());
    return copies.at(value);
  };
  for (Value* output : chain.nodes.back()->outputs()) graph->registerOutput(copy_of(output));
  ForgetCallStacks(graph);
  return graph;
}

}  // namespace

kernels::Precision Editor::PrecisionOf(Node* node) {
  if (!Has(keep_fp32_, LayerName(node))) return precision_;
  kept_.push_back(LayerName(node));
  return kernels::Precision::kFp32;
}

std::vector<Node*> Editor::Find(Kinds kinds) const {
  std::vector<Node*> nodes = NodesOf(graph_, kinds);
  nodes.erase(std::remove_if(nodes.begin(), nodes.end(), [&](Node* node) { return taken_.count(node); }), nodes.end());
  return nodes;
}

Node* Editor::Next(const Chain& chain) const {
  const Node* last = chain.nodes.back();
  if (last->outputs().size() != 1 || last->output()->uses().size() != 1 || !AreStable(chain.inputs)) return nullptr;
  Node* user = last->output()->uses()[0].user;
  const bool fits = user->owningBlock() == last->owningBlock() && !taken_.count(user) && MayChangeLayout(user);
  return fits && AreStable(user->inputs()) ? user : nullptr;
}

Node* Editor::Feeder(const Value* value, const Node* user) const {
  Node* node = const_cast<Node*>(value->node());
  return !taken_.count(node) && Next({{node}, node->inputs().vec()}) == user ? node : nullptr;
}

kernels::Activation Editor::TakeActivation(Chain& chain) const {
  Node* next = Next(chain);
  const auto activation = MatchActivation(next);
  if (activation) chain.nodes.push_back(next);
  return activation.value_or(kernels::Activation{});
}

void Editor::Replace(const Chain& chain, const char* rewrite, Layer layer, Weights weights) {
  if (std::any_of(chain.nodes.begin(), chain.nodes.end(), [&](Node* node) { return taken_.count(node); })) return;
  taken_.insert(chain.nodes.begin(), chain.nodes.end());
  chains_.push_back(chain);
  Node* named = Is(chain.nodes[0], {"aten::pad", "aten::constant_pad_nd"}) ? chain.nodes[1] : chain.nodes[0];
  sites_.push_back(std::make_unique<Site>(LayerName(named), std::move(layer),
                                          weights == Weights::kSmall || keeps_originals_ ? CopyOf(chain) : nullptr));
  Note(rewrite);
}

void Editor::Note(const char* applied) {
  if (!Has(applied_, applied)) applied_.push_back(applied);
}

std::vector<std::unique_ptr<Site>> Editor::Finish() {
  // libtorch lays a convolution out as its input is, and that may now be channels-last.
  ForEachNode(graph_->block(), [&](Node* node) {
    if (taken_.count(node) || MayChangeLayout(node) || !HasStandardLayout(node)) return;
    const torch::jit::WithInsertPoint guard(node->next());
    Value* standard = graph_->insert(c10::aten::contiguous, {node->output()});
    node->output()->replaceAllUsesAfterNodeWith(standard->node(), standard);
    for (Chain& chain : chains_) std::replace(chain.inputs.begin(), chain.inputs.end(), node->output(), standard);
  });
  std::vector<Node*> calls;
  for (size_t i = 0; i < sites_.size(); ++i)
    calls.push_back(sites_[i]->InsertBefore(chains_[i].nodes.back(), chains_[i].inputs));
  for (size_t i = 0; i < sites_.size(); ++i) chains_[i].nodes.back()->replaceAllUsesWith(calls[i]);
  for (const Chain& chain : chains_) {
    for (auto node = chain.nodes.rbegin(); node != chain.nodes.rend(); ++node) (*node)->destroy();
  }
  return std::move(sites_);
}

}  // namespace torchrun
