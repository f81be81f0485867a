// One method of a model, and what can be learnt from its code.
#pragma once

#include <optional>

#include "lowering/model/arguments.h"
#include "lowering/model/format.h"
#include "lowering/model/graph_walk.h"

namespace torchrun {

class Model;
class State;

class Method {
 public:
  // Adds to `state` what the method may change.
  Method(const Model& model, const Loaded& loaded, torch::jit::Function& function, State& state);

  const Model& model() const { return model_; }
  const std::string& name() const { return function_->name(); }
  const c10::FunctionSchema& schema() const { return function_->getSchema(); }
  torch::jit::Function& function() const { return *function_; }
  std::string Signature() const;
  MethodSignature Describe() const;
  Stack ArgumentsOf(const GivenArguments& given) const;
  // A copy of its graph, with calls inlined and without the code for training.
  GraphPtr Inlined() const;

  const std::optional<Example>& example() const { return example_; }

  bool writes_state() const { return writes_state_; }
  bool returns_state() const { return returns_state_; }
  // Whether it may write to the argument of this number, or keep it.
  bool MayChangeArgument(size_t argument) const { return argument < may_change_.size() && may_change_[argument]; }
  // Whether even a trial call changes the state, as that cannot be copied.
  bool leaves_traces() const;
  bool differentiates() const { return differentiates_; }

  // Turns the method's read-only views into reshapes. A rewritten method may leave the shared state in another memory
  // layout, such as channels-last, on which a view would fail.
  void TakeAnyLayout();

  // The arguments, with a copy of each that it may change.
  Stack WithCopies(Stack arguments) const;
  // `self` and the arguments.
  Stack StackFor(const Stack& arguments) const;
  // Plain libtorch, as a user's own program would call it.
  c10::IValue Call(const Stack& arguments) const;

 private:
  const Model& model_;
  const torch::jit::Module module_;
  torch::jit::Function* function_;
  std::shared_ptr<torch::jit::Function> own_function_;
  std::optional<Example> example_;
  std::vector<std::optional<int64_t>> vocabularies_;
  std::vector<bool> may_change_;
  bool writes_state_, returns_state_, differentiates_, marks_its_inputs_;
};

}  // namespace torchrun
