#include "plan/steps/layer_norm.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class LayerNormKind final : public Ruled<LayerNormKind> {
 public:
  const char* name() const override { return "float_layer_norm"; }

  struct Work {
    Tensor input;
    Axes normalised;  // its last sizes
    std::optional<Tensor> weight, bias;
    float epsilon;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    enum { kInput, kSizes, kWeight, kBias, kEpsilon };
    const auto input = inputs[kInput].AsFloats(), weight = inputs[kWeight].AsFloats(), bias = inputs[kBias].AsFloats();
    const std::optional<Axes> sizes = inputs[kSizes].AsIntegers();
    if (!input || !sizes || sizes->size() == 0 || input->rank() < sizes->size() ||
        input->sizes.Last(sizes->size()) != *sizes || (weight ? weight->sizes != *sizes : !inputs[kWeight].is_none()) ||
        (bias ? bias->sizes != *sizes : !inputs[kBias].is_none()))
      return std::nullopt;
    return Work{*input, *sizes, weight, bias, static_cast<float>(inputs[kEpsilon].AsNumber().value())};
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    call.Begin("layer_norm");
    float* const output = call.NewOutput(0, Tensor::Dense(work.input.sizes));
    const int64_t columns = work.normalised.Product();
    const auto numbers = [&](const std::optional<Tensor>& given, float neutral, kernels::Floats& room) {
      if (given) return Contiguous(context, *given, room).floats();
      room = {context, columns};
      std::fill_n(room.data(), columns, neutral);
      return room.data();
    };
    kernels::Floats input_room, weight_room, bias_room;
    const kernels::In rows = work.normalised.size() == 1
                                 ? RowsOf(context, work.input, input_room)
                                 : kernels::In{Contiguous(context, work.input, input_room).floats(), columns};
    const float *weight = numbers(work.weight, 1, weight_room), *bias = numbers(work.bias, 0, bias_room);
    kernels::LayerNorm(context, rows, work.input.count() / columns, columns, weight, bias, work.epsilon, output);
  }
};

}  // namespace

KindPtr LayerNorm() { return std::make_shared<LayerNormKind>(); }

}  // namespace torchrun::plan
