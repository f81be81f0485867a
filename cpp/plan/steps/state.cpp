#include "plan/steps/state.h"

namespace torchrun::plan {
namespace {

class StateKind final : public Kind {
 public:
  StateKind(std::shared_ptr<Variable> variable, bool writes) : variable_(std::move(variable)), writes_(writes) {}

  const char* name() const override { return writes_ ? "write_state" : "read_state"; }
  bool uses_state() const override { return true; }
  void Spell(Fields& fields) override { fields.PartOfState(variable_); }

  bool Apply(Call& call) const override {
    if (writes_) {
      variable_->Set(call.state, call.inputs[0]);
    } else {
      call.outputs[0] = variable_->Get(call.state);
    }
    return true;
  }

 private:
  std::shared_ptr<Variable> variable_;
  bool writes_;
};

}  // namespace

KindPtr ReadState(std::shared_ptr<Variable> variable) {
  return std::make_shared<StateKind>(std::move(variable), false);
}
KindPtr WriteState(std::shared_ptr<Variable> variable) {
  return std::make_shared<StateKind>(std::move(variable), true);
}

}  // namespace torchrun::plan
