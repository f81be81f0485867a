#include "plan/steps/softmax.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class SoftmaxKind final : public Ruled<SoftmaxKind> {
 public:
  const char* name() const override { return "float_softmax"; }

  struct Work {
    Tensor input;
    int axis;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> input = inputs[0].AsFloats();
    const int64_t axis = inputs[1].integer();
    if (!input || axis < -input->rank() || axis >= input->rank()) return std::nullopt;
    return Work{*input, static_cast<int>(axis)};
  }

  void Run(const Work& work, Call& call) const {
    call.Begin("softmax");
    kernels::Floats room;
    const Tensor input = WithoutGaps(call.context, work.input, room);
    const int64_t count = input.sizes[work.axis], inner = count == 1 ? input.count() : input.strides[work.axis];
    float* const output = call.NewOutput(0, input.DenseAlike());
    kernels::Softmax(call.context, input.floats(), input.count() / count / inner, count, inner, output);
  }
};

}  // namespace

KindPtr Softmax() { return std::make_shared<SoftmaxKind>(); }

}  // namespace torchrun::plan
