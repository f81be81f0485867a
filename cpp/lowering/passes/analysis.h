// What a rewrite may do to a graph without changing its meaning. It holds until the graph is changed.
#pragma once

#include <unordered_set>

#include "lowering/model/aliases.h"
#include "lowering/passes/match.h"

namespace torchrun {

// Whether its result depends on how its first input is laid out, beyond being a view of it or a copy.
bool ReadsLayout(const Node* node);

class Analysis {
 public:
  explicit Analysis(const GraphPtr& graph);

  const Aliases& aliases() const { return aliases_; }

  // Whether nothing writes to it, so that it can be read later than it was.
  bool IsStable(const Value* value) const { return !value || !aliases_.IsWritten(value); }
  bool AreStable(at::ArrayRef<Value*> values) const {
    return std::all_of(values.begin(), values.end(), [&](const Value* value) { return IsStable(value); });
  }

  // Whether a reshape is a view or a copy depends on the layout. Where its result is written to, that must not change;
  // nor where an operator reads strides.
  bool MayChangeLayout(const Node* node) const { return !pinned_.count(node); }
  // True of a convolution that may not change its layout, where that is known to be the standard one.
  bool HasStandardLayout(const Node* node) const;

  // Keeps the layout of all that these reads and assignments of the state give or take.
  void PinState(const std::vector<Node*>& accesses);

  // A guess, good enough to tell activations from sizes, indices and masks.
  bool LooksReal(const Value* value) const { return real_.count(value); }

 private:
  void Pin(const Value* value);

  const Aliases aliases_;
  std::unordered_set<const Node*> pinned_;
  std::unordered_set<const Value*> visited_, standard_, real_;
};

}  // namespace torchrun
