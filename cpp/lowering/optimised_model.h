// The life of a model's methods, the same in the runner and in a user's program. Each is plain until it is optimised on
// some arguments: called plainly for a reference, lowered, checked and settled. From then on, its plan takes every
// call.
#pragma once

#include <shared_mutex>

#include "lowering/choose.h"

namespace torchrun {

class OptimisedModel {
 public:
  // The runner owns its model and its process. So it frees the weights that it has packed, replaces libtorch's
  // allocator, turns oneDNN off for an exact reference, and times the plain method. A program's are left alone.
  enum class Owner { kRunner, kProgram };

  OptimisedModel(Model& model, Owner owner);

  // Each is missing if that call was not made.
  struct Answers {
    std::optional<c10::IValue> plain, planned;
  };

  // Needs the mutex alone. It changes neither the state nor the arguments, and throws what the plain method throws.
  // With `races`, the speed-up is measured on steady calls.
  Answers Optimise(const Method& method, const Settings& settings, const Stack& arguments, bool races = false);

  const Choice& ChoiceFor(const Method& method) const { return choices_.at(&method); }
  // By its plan, or else plainly.
  c10::IValue Call(const Method& method, const Stack& arguments) const;

  // A call that writes the state needs it alone, and one that reads the state needs it shared.
  std::shared_mutex& mutex() const { return mutex_; }

 private:
  void Settle(const Method& method);
  void SettleAndRace(const Method& method, const Stack& arguments);
  void LowerHelpersOf(const Method& method);
  double TimeCalls(const Method& method, const Stack& arguments, bool is_plain) const;

  Model& model_;
  const Owner owner_;
  std::optional<bool> has_unusual_tensors_;
  WeightStore store_;
  std::map<const Method*, Choice> choices_;
  mutable std::shared_mutex mutex_;
};

}  // namespace torchrun
