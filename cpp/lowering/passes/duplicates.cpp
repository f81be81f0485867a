// libtorch's own pass compares every weight with every other.
#include <map>

#include "base/text.h"
#include "lowering/model/aliases.h"
#include "lowering/model/grid_operators.h"
#include "lowering/passes/passes.h"

namespace torchrun {
namespace {

class DuplicateFinder {
 public:
  explicit DuplicateFinder(const GraphPtr& graph) : aliases_(graph) { Visit(graph->block()); }

  // Each with the earlier node that computes the same.
  std::vector<std::pair<Node*, Node*>> duplicates;

 private:
  using Key = std::vector<size_t>;

  // Values with the same number are equal.
  size_t NumberOf(const Value* value) const {
    const auto found = numbers_.find(value);
    return found == numbers_.end() ? value->unique() : found->second;
  }

  static std::optional<std::string> Spelling(const c10::IValue& constant) {
    if (constant.isTensor()) return c10::str("tensor ", constant.toTensor().unsafeGetTensorImpl());
    if (constant.isDouble()) return Format("real %a", constant.toDouble());
    const bool is_exact = constant.isNone() || constant.isBool() || constant.isInt() || constant.isString() ||
                          constant.isDevice() || constant.isIntList();
    return is_exact ? std::optional(c10::str(constant.tagKind(), " ", constant)) : std::nullopt;
  }

  bool MayMerge(const Node* node) const {
    const c10::FunctionSchema* schema =
        node->kind().is_aten() || Is(node, {kOnGrid, kOnOwnGrid}) ? node->maybeSchema() : nullptr;
    if (node->kind() != c10::prim::ListConstruct && (!schema || schema->is_mutable() || node->hasAttributes() ||
                                                     node->hasSideEffects() || node->isNondeterministic()))
      return false;
    const auto is_written = [&](const Value* value) { return aliases_.IsWritten(value); };
    const auto is_own = [&](const Value* value) { return is_written(value) || aliases_.IsLasting(value); };
    return !node->inputs().empty() && std::none_of(node->inputs().begin(), node->inputs().end(), is_written) &&
           std::none_of(node->outputs().begin(), node->outputs().end(), is_own);
  }

  void Visit(torch::jit::Block* block) {
    std::vector<std::map<Key, Node*>::iterator> own;
    for (Node* node : block->nodes()) {
      for (torch::jit::Block* inner : node->blocks()) Visit(inner);
      if (node->kind() == c10::prim::Constant) {
        const auto constant = torch::jit::toIValue(node->output());
        if (const auto text = constant ? Spelling(*constant) : std::nullopt)
          numbers_[node->output()] = constants_.emplace(*text, node->output()->unique()).first->second;
      } else if (MayMerge(node)) {
        Key key{node->kind(), node->outputs().size()};
        for (const Value* input : node->inputs()) key.push_back(NumberOf(input));
        const auto [entry, is_first] = seen_.emplace(std::move(key), node);
        is_first ? own.push_back(entry) : Merge(node, entry->second);
      }
    }
    for (const auto& entry : own) seen_.erase(entry);
  }

  void Merge(Node* later, Node* earlier) {
    for (size_t i = 0; i < later->outputs().size(); ++i) numbers_[later->output(i)] = earlier->output(i)->unique();
    // Patterns take a list for a constant only if it has one user.
    if (later->kind() != c10::prim::ListConstruct) duplicates.emplace_back(later, earlier);
  }

  const Aliases aliases_;
  std::unordered_map<const Value*, size_t> numbers_;
  std::map<std::string, size_t> constants_;
  std::map<Key, Node*> seen_;  // in this block and those around it
};

}  // namespace

void MergeDuplicates(const GraphPtr& graph) {
  const DuplicateFinder finder(graph);
  for (const auto& [later, earlier] : finder.duplicates) {
    later->replaceAllUsesWith(earlier);
    later->destroy();
  }
}

}  // namespace torchrun
