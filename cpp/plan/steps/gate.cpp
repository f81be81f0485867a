#include "plan/steps/gate.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class GateKind final : public Ruled<GateKind> {
 public:
  explicit GateKind(const kernels::Activation& activation) : activation_(activation) {}

  const char* name() const override { return "gate"; }
  void Spell(Fields& fields) override { fields.Activation(activation_); }

  struct Work {
    Tensor gates, values;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> gates = inputs[0].AsFloats(), values = inputs[1].AsFloats();
    if (!gates || !values || !gates->rank() || gates->sizes != values->sizes) return std::nullopt;
    return Work{*gates, *values};
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    call.Begin("gate", {{"activation", IsTranscendental(activation_)}});
    float* const output = call.NewOutput(0, Tensor::Dense(work.gates.sizes));
    const int64_t columns = work.gates.sizes[-1];
    kernels::Floats gate_room, value_room;
    kernels::Gate(context, RowsOf(context, work.gates, gate_room), RowsOf(context, work.values, value_room),
                  work.gates.count() / columns, columns, activation_, output);
  }

 private:
  kernels::Activation activation_;
};

}  // namespace

KindPtr Gate(const kernels::Activation& activation) { return std::make_shared<GateKind>(activation); }

}  // namespace torchrun::plan
