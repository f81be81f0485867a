// All that a plan's file holds.
#pragma once

#include <list>

#include "base/inputs/signature.h"
#include "plan/steps/state.h"

namespace torchrun::plan {

// A part of the state.
class StoredVariable final : public Variable {
 public:
  explicit StoredVariable(size_t number) : number_(number) {}

  size_t number() const { return number_; }
  Value Get(const State* state) const override { return (*state)[number_]; }
  void Set(State* state, const Value& value) override { (*state)[number_] = value; }

 private:
  const size_t number_;
};

// A call from the first state, and what plain libtorch made of it.
struct SavedExample {
  std::vector<Value> arguments;
  Value answer;
  double max_abs_error = 0, relative_error = 0;  // of the plan's answer, where it was made
  bool is_exact = true;                          // or else no more than the size of that error is known
};

struct SavedMethod {
  MethodSignature signature;  // without its example
  ValueType result;
  std::vector<Value> defaults = {};   // of each parameter
  std::vector<bool> is_changed = {};  // whether it may write to each argument, or keep it
  std::optional<SavedExample> example = {};
  std::vector<std::string> rewrites = {};
  Plan plan = {};
};

struct SavedModel {
  std::string precision = "fp32";
  bool needs_libtorch = false;
  std::list<SavedMethod> methods = {};
  State first_state = {};
  std::vector<Warning> warnings = {};
  // Where the model cannot be put into steps: its own file, and the options that open it.
  std::string_view carried = {};
  std::vector<std::string> carried_options = {};
  bool carries_state = false;

  bool has_state() const { return !first_state.empty() || carries_state; }
};

// A model that a plan cannot hold as steps, and why.
struct Unsavable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace torchrun::plan
