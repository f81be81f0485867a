#include "lowering/patterns/grids.h"

#include "plan/steps/grid.h"

namespace torchrun {
namespace {

std::optional<kernels::ByteGrid> GridOfRounding(const Node* node) {
  if (!Is(node, {"torchrun::on_grid"})) return std::nullopt;
  const auto scale = NumberConstant(node->input(1)), zero_point = NumberConstant(node->input(2)),
             low = NumberConstant(node->input(3)), high = NumberConstant(node->input(4));
  if (!scale || !zero_point || !low || !high || !std::isnormal(static_cast<float>(*scale)) || *scale < 0 ||
      *zero_point < *low || *zero_point > *high || *high <= *low || *high - *low > 255 || *low > 0 || *high < 0)
    return std::nullopt;
  return kernels::ByteGrid{static_cast<float>(*scale), static_cast<int>(*zero_point - *low),
                           static_cast<int>(*high - *low), /*level_of_nan=*/static_cast<int>(-*low)};
}

}  // namespace

std::optional<kernels::ByteGrid> GridOf(const Matcher& matcher, const Value* value) {
  return matcher.IsStable(value) ? GridOfRounding(value->node()) : std::nullopt;
}

std::optional<kernels::ByteGrid> TakeGrid(const Matcher& matcher, Chain& chain) {
  Node* const next = matcher.Next(chain);
  const std::optional<kernels::ByteGrid> grid = GridOfRounding(next);
  if (grid) chain.nodes.push_back(next);
  return grid;
}

void MatchGrids(Matcher& matcher) {
  if (!matcher.WantsOurs(rewrite::kVectorOps)) return;
  for (Node* node : matcher.Find({"torchrun::on_grid"})) {
    const std::optional<kernels::ByteGrid> grid = GridOfRounding(node);
    if (!grid || !matcher.MayChangeLayout(node)) continue;
    const auto& uses = node->output()->uses();
    const bool feeds_convolution = std::any_of(uses.begin(), uses.end(), [](const torch::jit::Use& use) {
      return use.offset == 0 && Contains(use.user->kind().toUnqualString(), "conv");
    });
    Match match{{{node}, {node->input(0)}}, plan::OnGrid(feeds_convolution)};
    match.link.grid = grid;
    matcher.Add(rewrite::kVectorOps, match);
  }
}

}  // namespace torchrun
