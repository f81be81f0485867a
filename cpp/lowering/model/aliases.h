// Which memory each value of a graph may be, and which is written to. Everything that needs to know asks this.
//
// libtorch's own analysis believes each operator's schema, though some return their input without saying so, and it
// takes every tensor that was ever in a list for every other.
#pragma once

#include <set>
#include <unordered_map>

#include "lowering/model/graph_walk.h"

namespace torchrun {

// Whether its results are new memory, and it neither keeps nor changes its inputs.
bool IsPure(const Node* node);
// A user's operator, whose schema may say nothing of what it does with its inputs.
bool IsForeign(const Node* node);

class Aliases {
 public:
  // Of an inlined method. It holds until the graph is changed.
  explicit Aliases(const GraphPtr& graph);

  // Whether anything, anywhere in the graph, may write to it or to what it holds.
  bool IsWritten(const Value* value) const;
  bool MayBe(const Value* value, const Value* argument) const;

  // Attributes or constants.
  bool writes_state() const {
    return written_.count(kStateTensors) || written_.count(kStateContainers) || writes_constants();
  }
  bool writes_constants() const { return written_.count(kConstantTensors) || written_.count(kConstantContainers); }
  // Puts one into the state, where another call could write to it.
  bool keeps_constants() const;
  // Whether what this attribute holds is written to, or is put into another, through which it could be.
  bool BecomesState(const Value* attribute) const;
  bool changes_arguments() const { return !changed_arguments_.empty(); }
  // Whether this input of the graph, or what it holds, may be written to or kept in the state.
  bool MayChange(const Value* argument) const { return changed_arguments_.count(argument); }
  // Whether the memory that was made for it may outlive the call: as a result, in the state or in an argument.
  bool IsLasting(const Value* value) const;
  // Whether a result may share memory with the state.
  bool returns_state() const { return returns_state_; }
  // An operator that returns its input without saying so, where that memory is written to. Null if there is none.
  const Node* FindHiddenWrite() const;

 private:
  // A tensor's memory or a container, by where it was made. Containers have the odd numbers.
  using Origin = int;
  using Origins = std::set<Origin>;
  static constexpr Origin kStateTensors = 0, kStateContainers = 1, kConstantTensors = 2, kConstantContainers = 3,
                          kFirstOwn = 4;

  Origin OriginOf(const Value* value);
  void Add(Origins& to, const Origins& more);
  void Flow(const Value* to, const Origins& from);
  void Flow(at::ArrayRef<Value*> to, at::ArrayRef<Value*> from);
  Origins Within(at::ArrayRef<const Value*> values) const;
  Origins Reachable(std::vector<Origin> pending) const;
  void Write(const Value* value, const Node* node);
  void Visit(Node* node);
  void VisitOperator(const Node* node);

  std::unordered_map<const Value*, Origin> own_;
  std::unordered_map<const Value*, Origins> is_;
  std::unordered_map<Origin, Origins> holds_;
  Origins written_, suspected_;  // the latter by foreign operators
  Origins lasting_;
  std::set<const Value*> changed_arguments_;
  std::set<const Node*> hiding_;
  std::unordered_map<const Node*, GraphPtr> forked_;
  bool has_grown_ = true, returns_state_ = false;
};

}  // namespace torchrun
