// A rewritten method that a program cannot tell from the plain one.
#pragma once

#include "library/layouts.h"
#include "library/watch.h"
#include "lowering/choose.h"

namespace torchrun {

class Rewritten {
 public:
  Rewritten(const Method& method, const Settings& settings, const Stack& example);

  const Choice& choice() const { return choice_; }
  // The name of an attribute that has changed since the method was rewritten. Null if none has, or if it is plain.
  const std::string* FindChange(const c10::ivalue::Object& self) const;
  // Nothing if the plain method must take this call. It then copes, or fails as the program expects it to.
  std::optional<c10::IValue> TryCall(const Stack& arguments, const Layouts& layouts) const;
  // After such a call.
  void Learn(const Layouts& arguments, const c10::IValue& plain_answer) const {
    layouts_.Learn(arguments, plain_answer);
  }

 private:
  std::optional<c10::IValue> CallVariant(const Stack& arguments, const Layouts& outputs) const;

  const Method& method_;
  std::optional<Watch> watch_;
  Choice choice_;
  std::vector<at::Tensor> parameters_;
  mutable OutputLayouts layouts_;
};

}  // namespace torchrun
