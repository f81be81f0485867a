#include "lowering/patterns/matcher.h"

namespace torchrun {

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

std::string LayerName(const Chain& chain) {
  return LayerName(chain.nodes[Is(chain.nodes[0], {"aten::pad", "aten::constant_pad_nd"})]);
}

Precision Matcher::PrecisionOf(Node* node) {
  if (!Has(recipe_.keep_fp32, LayerName(node))) return recipe_.precision;
  kept_.push_back(LayerName(node));
  return Precision::kFp32;
}

std::vector<Node*> Matcher::Find(Kinds kinds) const {
  std::vector<Node*> nodes = NodesOf(graph_, kinds);
  nodes.erase(std::remove_if(nodes.begin(), nodes.end(), [&](Node* node) { return IsTaken(node); }), nodes.end());
  return nodes;
}

Node* Matcher::Next(const Chain& chain, bool reads_caches) const {
  const Node* last = chain.nodes.back();
  Node* user = last->outputs().size() == 1 ? OnlyUser(last->output()) : nullptr;
  if (!user || user->owningBlock() != last->owningBlock() || IsTaken(user) || !MayChangeLayout(user)) return nullptr;
  const bool is_stable = AreStable(chain.inputs) && AreStable(user->inputs());
  return is_stable || (reads_caches && !WritesBetween(chain.nodes[0], user)) ? user : nullptr;
}

Node* Matcher::Feeder(const Value* value, const Node* user) const {
  Node* node = const_cast<Node*>(value->node());
  return !IsTaken(node) && Next({{node}, node->inputs().vec()}) == user ? node : nullptr;
}

kernels::Activation Matcher::TakeActivation(Chain& chain) const {
  Node* next = Next(chain);
  const auto activation = MatchActivation(next);
  if (activation) chain.nodes.push_back(next);
  return activation.value_or(kernels::Activation{});
}

bool Matcher::TakeResidual(Chain& chain) const {
  Node* sum = Next(chain);
  if (!IsPlainSum(sum)) return false;
  const bool is_first = sum->input(0) == chain.nodes.back()->output();
  chain.inputs.push_back(sum->input(is_first));
  chain.nodes.push_back(sum);
  return true;
}

void Matcher::Add(const char* rewrite, Match match) {
  const std::vector<Node*> nodes = match.chain.nodes;
  if (std::any_of(nodes.begin(), nodes.end(), [&](Node* node) { return IsTaken(node); })) return;
  taken_.insert(nodes.begin(), nodes.end());
  matches_.emplace(nodes.back(), std::move(match));
  Note(rewrite);
}

void Matcher::Note(const char* applied) {
  if (!Has(applied_, applied)) applied_.push_back(applied);
}

std::vector<Match*> Matcher::AllMatches() {
  std::vector<Match*> all;
  ForEachNode(graph_->block(), [&](Node* node) {
    if (const auto found = matches_.find(node); found != matches_.end()) all.push_back(&found->second);
  });
  return all;
}

// A step's convolution is channels-last. libtorch lays its own out as its input is, and that may now be channels-last
// too.
void Matcher::Finish() {
  std::unordered_map<const Value*, Value*> copies;
  ForEachNode(graph_->block(), [&](Node* node) {
    if (MayChangeLayout(node) || !HasStandardLayout(node) || (IsTaken(node) && !EndingAt(node))) return;
    const torch::jit::WithInsertPoint guard(node->next());
    Value* standard = copies[node->output()] = graph_->insert(c10::aten::contiguous, {node->output()});
    node->output()->replaceAllUsesAfterNodeWith(standard->node(), standard);
    copied_[standard->node()] = node;
  });
  for (auto& [last, match] : matches_) {
    for (Value*& input : match.chain.inputs) {
      if (copies.count(input)) input = copies.at(input);
    }
  }
}

const Match* Matcher::EndingAt(const Node* node) const {
  const auto found = matches_.find(node);
  return found == matches_.end() ? nullptr : &found->second;
}

bool Matcher::IsLasting(const Node* node) const {
  if (const auto copied = copied_.find(node); copied != copied_.end()) node = copied->second;
  bool is_lasting = false;
  for (const Value* output : node->outputs()) is_lasting |= aliases().IsLasting(output);
  for (const torch::jit::Block* block : node->blocks()) {
    for (const Node* inner : block->nodes()) is_lasting |= IsLasting(inner);
  }
  return is_lasting;
}

}  // namespace torchrun
