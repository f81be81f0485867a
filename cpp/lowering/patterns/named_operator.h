#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace torchrun {

// An operator that is found by name, since an SDK may lack it.
class NamedOperator {
 public:
  NamedOperator(const char* name, const char* overload = "")
      : handle_(c10::Dispatcher::singleton().findSchemaOrThrow(name, overload)) {}

  template <typename... Arguments>
  torch::jit::Stack AllResults(Arguments&&... arguments) const {
    torch::jit::Stack stack{c10::IValue(std::forward<Arguments>(arguments))...};
    handle_.callBoxed(stack);
    return stack;
  }

  template <typename... Arguments>
  c10::IValue operator()(Arguments&&... arguments) const {
    return std::move(AllResults(std::forward<Arguments>(arguments)...).back());
  }

 private:
  c10::OperatorHandle handle_;
};

}  // namespace torchrun
