// An optimised method that a program cannot tell from the plain one.
#pragma once

#include "library/layouts.h"
#include "library/watch.h"
#include "lowering/optimised_model.h"

namespace torchrun {

class WatchedMethod {
 public:
  WatchedMethod(OptimisedModel& model, const Method& method, const Settings& settings, const Stack& example);

  const Choice& choice() const { return unwatchable_ ? *unwatchable_ : model_.ChoiceFor(method_); }
  // The name of an attribute that has changed since the method was optimised. Null if none has, or if it is plain.
  const std::string* FindChange(const c10::ivalue::Object& self) const;
  // Nothing if the plain method must take this call: under autocast, for gradients, or to learn the layout of its
  // outputs.
  std::optional<c10::IValue> TryCall(const Stack& arguments, const Layouts& layouts) const;
  // After such a call.
  void Learn(const Layouts& arguments, const c10::IValue& plain_answer) const {
    layouts_.Learn(arguments, plain_answer);
  }

 private:
  c10::IValue CallPlan(const Stack& arguments, const Layouts& outputs) const;

  const OptimisedModel& model_;
  const Method& method_;
  std::optional<Watch> watch_;
  std::optional<Choice> unwatchable_;  // says why it stays plain
  std::vector<at::Tensor> parameters_;
  mutable OutputLayouts layouts_;
};

}  // namespace torchrun
