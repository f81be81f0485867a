// Replaces nodes by layers. All are matched on the unchanged graph, so that one analysis serves every match.
#pragma once

#include "base/text.h"
#include "lowering/layers/site.h"
#include "lowering/passes/analysis.h"
#include "lowering/rewrites.h"

namespace torchrun {

// Nodes of one block, each feeding only the next, and what they read beside constants. A null input is None.
// The layer runs where the last node did.
struct Chain {
  std::vector<Node*> nodes;
  std::vector<Value*> inputs;
};

class Editor : public Analysis {
 public:
  Editor(const GraphPtr& graph, const Names& rewrites, kernels::Precision precision, const Names& keep_fp32)
      : Analysis(graph), graph_(graph), rewrites_(rewrites), keep_fp32_(keep_fp32), precision_(precision) {}

  // The precision for the layer that starts at this node: fp32 if `keep_fp32` names it, else the one asked for.
  kernels::Precision PrecisionOf(Node* node);
  // The names in `keep_fp32` that matched a layer.
  const Names& kept() const { return kept_; }
  bool Wants(const char* rewrite) const { return Has(rewrites_, rewrite); }
  // Whether the rewrite was asked for and this CPU can run torchpkg's kernels, which it needs.
  bool WantsOurs(const char* rewrite) const { return Wants(rewrite) && KernelContext().vectors; }

  // The nodes of these kinds that no layer has taken yet.
  std::vector<Node*> Find(Kinds kinds) const;
  // The node that the chain could take in next, if there is one.
  Node* Next(const Chain& chain) const;
  // The node that makes this value, if `user` alone uses it and could take it in.
  Node* Feeder(const Value* value, const Node* user) const;
  kernels::Activation TakeActivation(Chain& chain) const;

  enum class Weights { kSmall, kLarge };
  void Replace(const Chain& chain, const char* rewrite, Layer layer, Weights weights = Weights::kSmall);
  // A method that has changed the state cannot start again on the plain model. So each layer keeps its operators, for
  // the inputs that it does not take.
  void KeepOriginals() { keeps_originals_ = true; }
  void Note(const char* applied);
  const Names& applied() const { return applied_; }

  // Changes the graph, which does not own the sites.
  std::vector<std::unique_ptr<Site>> Finish();

 private:
  const GraphPtr graph_;
  const Names &rewrites_, &keep_fp32_;
  const kernels::Precision precision_;
  bool keeps_originals_ = false;
  Names applied_, kept_;
  std::unordered_set<const Node*> taken_;
  std::vector<Chain> chains_;
  std::vector<std::unique_ptr<Site>> sites_;
};

}  // namespace torchrun
