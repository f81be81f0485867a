#include "lowering/matched_graph.h"

#include "lowering/passes/passes.h"
#include "lowering/passes/quantised.h"
#include "lowering/patterns/block_rule.h"
#include "lowering/patterns/grids.h"
#include "lowering/patterns/narrow_chains.h"
#include "lowering/patterns/patterns.h"

namespace torchrun {
namespace {

std::vector<Node*> StateAccessesOf(const GraphPtr& graph, const Model& model) {
  std::vector<Node*> nodes;
  for (const auto& [node, attribute] : AccessesOf(graph, model.module())) {
    if (!attribute || model.state().Has(attribute->first, attribute->second)) nodes.push_back(node);
  }
  return nodes;
}

// Whether any method could tell how the state is laid out.
bool MindsLayoutOfState(const Method& method, const GraphPtr& frozen) {
  for (const auto& [name, each] : method.model().methods()) {
    const GraphPtr graph = &each == &method ? frozen : each.Inlined();
    const Analysis analysis(graph);
    for (const Node* access : StateAccessesOf(graph, method.model())) {
      if (!analysis.MayChangeLayout(access)) return true;
    }
  }
  return false;
}

// Of the tensors that no method replaces. Only a method that writes to a cache needs them.
StateStorages StoragesOfState(const Method& method, const GraphPtr& frozen) {
  const Model& model = method.model();
  if (!method.writes_state() || !model.state().is_known()) return {};
  if (NodesOf(frozen, {"aten::index_copy_", "aten::index_put_"}).empty()) return {};
  Attributes replaced;
  for (const auto& [name, each] : model.methods()) {
    const GraphPtr graph = &each == &method ? frozen : each.Inlined();
    if (!NodesOf(graph, {"aten::set_"}).empty()) return {};
    for (const auto& [node, attribute] : AccessesOf(graph, model.module())) {
      if (attribute && node->kind() == c10::prim::SetAttr) replaced.insert(*attribute);
    }
  }
  StateStorages storages;
  for (const auto& [node, attribute] : AccessesOf(frozen, model.module())) {
    if (!attribute || replaced.count(*attribute)) continue;
    const c10::IValue& held = attribute->first->getSlot(attribute->second);
    if (held.isTensor() && held.toTensor().has_storage())
      storages[node->output()] = held.toTensor().storage().unsafeGetStorageImpl();
  }
  return storages;
}

}  // namespace

MatchedGraph::MatchedGraph(const Method& method, const GraphPtr& graph, const Recipe& recipe, WeightStore& store)
    : applied{rewrite::kFreeze} {
  if (Has(recipe.rewrites, rewrite::kReuseBuffers)) applied.push_back(rewrite::kReuseBuffers);
  if (Has(recipe.rewrites, rewrite::kPackedAttention)) OpenFusedTransformers(graph);
  if (method.writes_state()) WriteCachesInPlace(graph, method.model().module());
  PrepareForRewrites(graph);
  FoldIntoConvolutions(graph);
  const bool pins_state = method.writes_state() && MindsLayoutOfState(method, graph);
  const std::vector<Node*> pinned = pins_state ? StateAccessesOf(graph, method.model()) : std::vector<Node*>();
  const auto has_more_bits = [&](const Node* linear) {
    return recipe.precision == Precision::kInt4 && MakesAttentionsValues(linear);
  };
  if (Has(recipe.rewrites, rewrite::kMergeQkv) && MergeSiblingLinears(graph, pinned, has_more_bits))
    applied.push_back(rewrite::kMergeQkv);

  matcher.emplace(graph, recipe, store, StoragesOfState(method, graph));
  matcher->PinState(pinned);
  // Those that take in more operators come first.
  for (const auto match :
       {MatchAttention, MatchCacheWrites, MatchDecoderSteps, MatchRecurrentLayers, MatchGroupedWeights,
        MatchDenseLayers, MatchQuantisedLayers, MatchVectorOperators, MatchGrids})
    match(*matcher);
  // The checks then allow for roundings that the kernels tip.
  if (!matcher->applied().empty() && RoundsActivations(graph)) matcher->Note(rewrite::kPackedQuantized);
  KeepChainsNarrow(*matcher, method.name());
  matcher->Finish();
  applied.insert(applied.end(), matcher->applied().begin(), matcher->applied().end());
}

}  // namespace torchrun
