#include "plan/steps/rotary.h"

#include <array>

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class RotaryKind final : public Ruled<RotaryKind> {
 public:
  RotaryKind(int64_t half, int64_t axis) : half_(half), axis_(axis) {}

  const char* name() const override { return "rotary"; }
  void Spell(Fields& fields) override {
    fields.Integer("half", half_, 1, kMostItems);
    fields.Integer("axis", axis_, -1, kMostAxes);
  }

  using Work = std::array<Tensor, 3>;

  std::optional<Work> Admit(Inputs inputs) const {
    Work work;
    for (size_t i = 0; i < work.size(); ++i) {
      const std::optional<Tensor> given = inputs[i].AsFloats();
      if (!given || !given->rank() || given->sizes[-1] != 2 * half_ ||
          (i && !BroadcastsTo(given->sizes, work[0].sizes)))
        return std::nullopt;
      work[i] = *given;
    }
    return axis_ == -1 || axis_ == work[0].rank() - 1 ? std::optional(work) : std::nullopt;
  }

  void Run(Work work, Call& call) const {
    const kernels::Context& context = call.context;
    call.Begin("rotary");
    const Axes sizes = work[0].sizes;
    float* const output = call.NewOutput(0, Tensor::Dense(sizes));
    kernels::Floats rooms[3];
    for (size_t i = 0; i < work.size(); ++i) work[i] = WithAdjacentLastAxis(context, work[i], rooms[i]).Expanded(sizes);
    const int64_t count = sizes.Product();
    const auto turn = [&](kernels::Range rows, kernels::Range) {
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        const float *x = work[0].floats(), *cosines = work[1].floats(), *sines = work[2].floats();
        for (int64_t axis = sizes.size() - 2, rest = row; rest > 0; rest /= sizes[axis--]) {
          const int64_t index = rest % sizes[axis];
          x += index * work[0].strides[axis];
          cosines += index * work[1].strides[axis];
          sines += index * work[2].strides[axis];
        }
        context.vectors->turn_halves(x, cosines, sines, output + row * 2 * half_, half_);
      }
    };
    ForEachBlock(context, {count / (2 * half_)}, {1}, count * kernels::kWorkPerNumber, turn);
  }

 private:
  int64_t half_, axis_;
};

}  // namespace

KindPtr Rotary(int64_t half, int64_t axis) { return std::make_shared<RotaryKind>(half, axis); }

}  // namespace torchrun::plan
