// All that a plan's file holds.
#pragma once

#include <list>

#include "base/inputs/signature.h"
#include "plan/steps/state.h"

namespace torchrun::plan {

// A part of the state.
class StoredVariable final : public Variable {
 public:
  explicit StoredVariable(Value value) : value_(std::move(value)) {}

  Value Get() const override { return value_; }
  void Set(const Value& value) override { value_ = value; }

 private:
  Value value_;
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
  std::vector<std::shared_ptr<Variable>> state = {};
  std::vector<Warning> warnings = {};
  // Where the model cannot be put into steps: its own file, and the options that open it.
  std::string_view carried = {};
  std::vector<std::string> carried_options = {};
  bool carries_state = false;

  bool has_state() const { return !state.empty() || carries_state; }
};

// A model that a plan cannot hold as steps, and why.
struct Unsavable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace torchrun::plan
