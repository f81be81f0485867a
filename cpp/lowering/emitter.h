// From a frozen graph and its matches to a plan. Subclasses decide what becomes of the operators between the matches.
#pragma once

#include "lowering/model/model.h"
#include "lowering/patterns/matcher.h"
#include "plan/steps/state.h"

namespace torchrun {

class Emitter {
 public:
  Emitter(const Matcher& matcher, const Model& model) : matcher_(matcher), model_(model) {}
  virtual ~Emitter() = default;

  // The plan takes the method's arguments, without the module. An emitter serves once.
  plan::Plan Emit(const GraphPtr& graph);

 protected:
  using Nodes = at::ArrayRef<Node*>;

  virtual plan::Value ConstantFor(c10::IValue value) const = 0;
  virtual std::shared_ptr<plan::Variable> VariableFor(const Attribute& attribute) = 0;
  // Whether a branch or a loop becomes a step with blocks, or goes with the operators around it.
  virtual bool Opens(Node* control) const = 0;
  // A run of nodes that are neither matches, nor accesses to the state, nor opened.
  virtual void AddOperators(Nodes nodes, plan::Block& block) = 0;
  // The block for the inputs that a match does not admit already has the step of its head, if it has one. False drops
  // it.
  virtual bool AddFallback(const Match& match, Nodes rest, plan::Block& block) = 0;

  const Matcher& matcher() const { return matcher_; }
  // Such a node is no step. Whatever reads its value gets a copy of the node, or a constant.
  bool IsFixed(const Node* node) const;
  // Null is None.
  plan::Slot SlotOf(const Value* value);
  plan::Slots SlotsOf(at::ArrayRef<Value*> values);
  plan::Slot SlotWith(plan::Value constant);
  plan::Step StepFor(Node* node, at::ArrayRef<Value*> inputs, plan::KindPtr kind);

 private:
  c10::IValue FixedValue(const Value* value) const;
  plan::Block EmitBlock(torch::jit::Block* source, at::ArrayRef<Value*> inputs);
  plan::Step EmitControl(Node* node);
  plan::Step EmitStateAccess(Node* node);
  plan::Step EmitMatch(const Match& match);

  const Matcher& matcher_;
  const Model& model_;
  std::unordered_map<const Node*, Attribute> state_;
  std::unordered_map<const Value*, plan::Slot> slots_;
  plan::Plan plan_;
};

}  // namespace torchrun
