#include "plan/steps/rms_norm.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class RmsNormKind final : public Ruled<RmsNormKind> {
 public:
  explicit RmsNormKind(float epsilon) : epsilon_(epsilon) {}

  const char* name() const override { return "float_rms_norm"; }
  void Spell(Fields& fields) override { fields.Real("epsilon", epsilon_); }

  struct Work {
    Tensor input;
    std::optional<Tensor> weight;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> input = inputs[0].AsFloats(), weight = inputs[1].AsFloats();
    if (!input || !input->rank() || (weight ? weight->sizes != input->sizes.Last(1) : !inputs[1].is_none()))
      return std::nullopt;
    return Work{*input, weight};
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    call.Begin("rms_norm");
    float* const output = call.NewOutput(0, Tensor::Dense(work.input.sizes));
    const int64_t columns = work.input.sizes[-1];
    kernels::Floats input_room, weight_room;
    kernels::RmsNorm(context, RowsOf(context, work.input, input_room), work.input.count() / columns, columns,
                     work.weight ? Contiguous(context, *work.weight, weight_room).floats() : nullptr, epsilon_, output);
  }

 private:
  float epsilon_;
};

}  // namespace

KindPtr RmsNorm(float epsilon) { return std::make_shared<RmsNormKind>(epsilon); }

}  // namespace torchrun::plan
