// Rounding to a quantised model's grids, where no layer has taken that in.
#include "kernels/own_grid.h"
#include "plan/operators/copying.h"

namespace torchrun::plan::operators {
namespace {

int ByteLimitAt(const Op& op, size_t input) {
  Only(op.Integer(input) >= -128 && op.Integer(input) <= 255);
  return op.Integer(input);
}

void PutOnGrid(Op& op) {
  const Held x = op.TensorAt(0);
  Only(x.type == Type::kFloat32);
  const float scale = op.Real(1), factor = 1 / op.Real(1), zero_point = op.Integer(2);
  const float low = ByteLimitAt(op, 3) - zero_point, high = ByteLimitAt(op, 4) - zero_point;
  const auto round = [=](float item) {
    const float steps = item * factor, within = steps < low ? low : steps > high ? high : steps;
    // PyTorch's cast makes 0 of a NaN.
    return (within == within ? within + kernels::kRounder - kernels::kRounder : -zero_point) * scale;
  };
  op.Give(Apply(op, {&x}, {MapLine<float, decltype(round)>, &round, x.type, x.type}));
}

void PutOnChosenGrid(Op& op) {
  using kernels::OwnGrid;
  const Held x = Contiguous(op, op.TensorAt(0));
  Only(x.type == Type::kFloat32 && x.rank() && x.count() && op.Integer(1) >= 0 && op.Integer(1) <= OwnGrid::kNudged);
  const OwnGrid grid{static_cast<OwnGrid::Rule>(op.Integer(1)),
                     op.Flag(2),
                     static_cast<float>(op.Real(3)),
                     static_cast<float>(op.Real(4)),
                     ByteLimitAt(op, 5),
                     ByteLimitAt(op, 6)};
  Only(grid.IsValid());
  const Held output = op.New(x.sizes, x.type);
  PutOnOwnGrid(op.context(), grid, {x.floats(), x.sizes[-1]}, x.count() / x.sizes[-1], x.sizes[-1], output.floats());
  op.Give(output);
}

}  // namespace

// clang-format off
Operators Quantising() {
  return {
    {"on_grid", "x scale zero_point low high", PutOnGrid},
    {"on_own_grid", "x rule is_per_row levels least_scale low high", PutOnChosenGrid},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
