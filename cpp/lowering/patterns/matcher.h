// Collects the patterns that steps will stand in for. All are matched on the unchanged graph, so that one analysis
// serves.
#pragma once

#include "base/rewrites.h"
#include "base/text.h"
#include "lowering/passes/analysis.h"
#include "lowering/weight_store.h"
#include "plan/narrowing.h"

namespace torchrun {

// Nodes of one block, each feeding only the next, and what they read beside constants. A null input is None.
// The step runs where the last node did.
struct Chain {
  std::vector<Node*> nodes;
  std::vector<Value*> inputs;
};

// A match's part in a chain of layers whose tensors stay in fp16 or int8.
struct Link {
  enum Role {
    kNone,
    kMultiplies,  // its first input, in those numbers
    kPassesOn,    // depthwise convolutions, pooling, sums and activations, which give narrow numbers only if they are
                  // given them
  };

  Role role = kNone;
  std::optional<kernels::ByteGrid> grid = {};  // to which a model that was quantised rounds its output
  plan::KindPtr in_fp32 = {};                  // of a layer in a lower precision, while it is calibrated
  const Value* in_floats = nullptr;            // an input that is never narrow
};

struct Match {
  Chain chain;
  plan::KindPtr kind;
  std::vector<std::shared_ptr<plan::PackedWeights>> weights = {};
  // Where `kind` may refuse a residual: a kind for the nodes before the sum, which takes only the first input.
  plan::KindPtr head = {};
  size_t head_nodes = 0;
  Link link = {};
};

class Calibration;

// What a method is to be lowered with.
struct Recipe {
  Names rewrites;
  Precision precision;
  Names keep_fp32;
  Calibration* calibration = nullptr;
};

// The storage that each of some reads of the state gives, on every call.
using StateStorages = std::unordered_map<const Value*, const void*>;

class Matcher : public Analysis {
 public:
  Matcher(const GraphPtr& graph, const Recipe& recipe, WeightStore& store, StateStorages storages)
      : Analysis(graph), graph_(graph), recipe_(recipe), store_(store), storages_(std::move(storages)) {}

  // The precision for the layer that starts at this node: fp32 if `keep_fp32` names it, else the one asked for.
  Precision PrecisionOf(Node* node);
  // The names in `keep_fp32` that matched a layer.
  const Names& kept() const { return kept_; }
  bool Wants(const char* rewrite) const { return Has(recipe_.rewrites, rewrite); }
  // Whether the rewrite was asked for and this CPU can run torchpkg's kernels, which it needs.
  bool WantsOurs(const char* rewrite) const { return Wants(rewrite) && Select(kernels::Operation::kVectors); }
  const Recipe& recipe() const { return recipe_; }
  const GraphPtr& graph() const { return graph_; }
  WeightStore& store() const { return store_; }
  const StateStorages& storages() const { return storages_; }

  // The nodes of these kinds that no pattern has taken yet.
  std::vector<Node*> Find(Kinds kinds) const;
  // The node that the chain could take in next, if there is one. With `reads_caches`, its inputs may be written to
  // before the chain and after it.
  Node* Next(const Chain& chain, bool reads_caches = false) const;
  // The node that makes this value, if `user` alone uses it and could take it in.
  Node* Feeder(const Value* value, const Node* user) const;
  kernels::Activation TakeActivation(Chain& chain) const;
  // A sum, whose other operand becomes the chain's last input.
  bool TakeResidual(Chain& chain) const;
  // The activation and the residual behind a layer, in either order. make(layer) gives a kind.
  template <typename Layer, typename Make>
  Match WithEpilogue(Chain chain, Layer layer, const Make& make) const {
    Layer head = layer;
    size_t head_nodes = chain.nodes.size();
    const bool adds_first = TakeResidual(chain);
    layer.activation = TakeActivation(chain);
    if (!adds_first) {
      head = layer;
      head_nodes = chain.nodes.size();
      layer.residual_is_last = TakeResidual(chain);
    }
    return {chain, make(layer), {}, chain.inputs.size() > 1 ? make(head) : nullptr, head_nodes};
  }

  void Add(const char* rewrite, Match match);
  void Note(const char* applied);
  const Names& applied() const { return applied_; }
  // In program order.
  std::vector<Match*> AllMatches();

  // After the last pattern. It puts a copy behind each convolution whose layout must stay the standard one.
  void Finish();
  bool IsTaken(const Node* node) const { return taken_.count(node); }
  // Null unless a chain ends at this node.
  const Match* EndingAt(const Node* node) const;
  // Whether what the node makes may outlive the call.
  bool IsLasting(const Node* node) const;

 private:
  const GraphPtr graph_;
  const Recipe& recipe_;
  WeightStore& store_;
  const StateStorages storages_;
  Names applied_, kept_;
  std::unordered_set<const Node*> taken_;
  std::unordered_map<const Node*, Match> matches_;
  std::unordered_map<const Node*, const Node*> copied_;  // by the copies that Finish made
};

// The path of the module that the node came from.
std::string LayerName(Node* node);
std::string LayerName(const Chain& chain);

}  // namespace torchrun
