// Reading and assigning what a model remembers from one call to the next.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// One part of the state. Callers take turns at it.
class Variable {
 public:
  virtual ~Variable() = default;

  virtual Value Get(const State* state) const = 0;
  virtual void Set(State* state, const Value& value) = 0;
};

KindPtr ReadState(std::shared_ptr<Variable> variable);
KindPtr WriteState(std::shared_ptr<Variable> variable);

}  // namespace torchrun::plan
