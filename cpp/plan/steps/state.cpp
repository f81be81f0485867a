#include "plan/steps/state.h"

namespace torchrun::plan {
namespace {

class StateKind final : public Kind {
 public:
  StateKind(std::shared_ptr<Variable> variable, bool writes) : variable_(std::move(variable)), writes_(writes) {}

  bool Apply(Call& call) const override {
    if (writes_) {
      variable_->Set(call.inputs[0]);
    } else {
      call.outputs[0] = variable_->Get();
    }
    return true;
  }

 private:
  const std::shared_ptr<Variable> variable_;
  const bool writes_;
};

}  // namespace

KindPtr ReadState(std::shared_ptr<Variable> variable) {
  return std::make_shared<StateKind>(std::move(variable), false);
}
KindPtr WriteState(std::shared_ptr<Variable> variable) {
  return std::make_shared<StateKind>(std::move(variable), true);
}

}  // namespace torchrun::plan
