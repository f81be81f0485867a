#include "lowering/model/grid_operators.h"

#include <torch/csrc/jit/runtime/custom_operator.h>

namespace torchrun {
namespace {

using kernels::OwnGrid;

constexpr size_t kOwnGridFields = 6;

OwnGrid OwnGridFrom(at::ArrayRef<c10::IValue> fields) {
  return {static_cast<OwnGrid::Rule>(std::clamp<int64_t>(fields[0].toInt(), 0, OwnGrid::kNudged)),
          fields[1].toBool(),
          static_cast<float>(fields[2].toDouble()),
          static_cast<float>(fields[3].toDouble()),
          static_cast<int>(fields[4].toInt()),
          static_cast<int>(fields[5].toInt())};
}

// By way of a byte, which makes 0 of a NaN.
at::Tensor ClampedToByte(at::Tensor steps, int64_t low, int64_t high) {
  return steps.clamp_(low, high).to(low < 0 ? at::kChar : at::kByte).to(at::kFloat);
}

void RunOnGrid(torch::jit::Stack& stack) {
  at::Tensor x;
  double scale;
  int64_t zero_point, low, high;
  torch::jit::pop(stack, x, scale, zero_point, low, high);
  stack.emplace_back(ClampedToByte(x.mul(1 / scale).round_().add_(zero_point), low, high).sub_(zero_point).mul_(scale));
}

void RunOnOwnGrid(torch::jit::Stack& stack) {
  const OwnGrid grid = OwnGridFrom(torch::jit::last(stack, kOwnGridFields));
  torch::jit::drop(stack, kOwnGridFields);
  const at::Tensor x = torch::jit::pop(stack).toTensor();
  const std::vector<int64_t> axes(grid.is_per_row, -1);
  const at::Tensor least = x.amin(axes, true).clamp_max(0), greatest = x.amax(axes, true).clamp_min(0);
  const at::Tensor reach = grid.rule == OwnGrid::kSymmetric ? least.neg().maximum(greatest) : greatest.sub(least);
  const at::Tensor scale = reach.div(grid.levels).clamp_min(grid.least_scale), below = least.div(scale);
  at::Tensor zero_point, steps;
  if (grid.rule == OwnGrid::kNudged) {
    const at::Tensor above = greatest.div(scale), is_from_below = below.add(grid.low).add(above.add(grid.high)).gt(0);
    zero_point = below.neg().add(grid.low).where(is_from_below, above.neg().add(grid.high));
    zero_point.clamp_(grid.low, grid.high).round_();
    steps = x.to(at::kDouble).mul_(scale.to(at::kDouble).reciprocal()).add_(zero_point).round_();
  } else {
    zero_point = grid.rule == OwnGrid::kSymmetric ? scale.new_full({}, grid.middle())
                                                  : below.round().neg().add(grid.low).clamp(grid.low, grid.high);
    steps = x.mul(scale.reciprocal()).round_().add_(zero_point);
  }
  stack.emplace_back(ClampedToByte(steps, grid.low, grid.high).sub_(zero_point).mul_(scale));
}

}  // namespace

void RegisterGridOperators() {
  static const torch::jit::RegisterOperators registered({
      torch::jit::Operator("torchrun::on_grid(Tensor x, float scale, int zero_point, int low, int high) -> Tensor",
                           torch::jit::Operation(RunOnGrid), c10::AliasAnalysisKind::FROM_SCHEMA),
      torch::jit::Operator("torchrun::on_own_grid(Tensor x, int rule, bool is_per_row, float levels, "
                           "float least_scale, int low, int high) -> Tensor",
                           torch::jit::Operation(RunOnOwnGrid), c10::AliasAnalysisKind::FROM_SCHEMA),
  });
}

Value* InsertOnOwnGrid(Value* x, const OwnGrid& grid) {
  return x->owningGraph()->insert(
      c10::Symbol::fromQualString(kOnOwnGrid),
      {x, int64_t{grid.rule}, grid.is_per_row, double{grid.levels}, double{grid.least_scale}, grid.low, grid.high});
}

std::optional<OwnGrid> OwnGridOf(const Node* node) {
  if (!Is(node, {kOnOwnGrid})) return std::nullopt;
  std::vector<c10::IValue> fields;
  for (const Value* input : node->inputs().slice(1)) {
    const std::optional<c10::IValue> field = torch::jit::toIValue(input);
    if (!field) return std::nullopt;
    fields.push_back(*field);
  }
  const OwnGrid grid = OwnGridFrom(fields);
  return grid.IsValid() ? std::optional(grid) : std::nullopt;
}

}  // namespace torchrun
