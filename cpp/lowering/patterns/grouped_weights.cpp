// Dynamic and weight-only linear layers of a model that was quantised in PyTorch, and its quantised embeddings.
#include "plan/steps/grouped_weights.h"

#include "kernels/group_gemm.h"
#include "lowering/model/grid_operators.h"
#include "lowering/patterns/grids.h"
#include "lowering/patterns/patterns.h"

namespace torchrun {
namespace {

// Nothing unless the value is a quantised matrix whose groups the kernels take.
std::optional<Weight> GroupedWeightOf(const Matcher& matcher, const Value* value) {
  const std::optional<Weight> weight = Weight::Of(value);
  const bool fits = weight && weight->is_quantised() && weight->sizes().size() == 2 && matcher.IsStable(value) &&
                    kernels::GroupPanels::Suit(weight->sizes()[1], weight->groups());
  return fits ? weight : std::nullopt;
}

// Such a layer has few bits already, so it keeps its own under a precision of whole numbers.
bool KeepsOwnNumbers(Matcher& matcher, Node* layer) {
  const Precision asked = matcher.PrecisionOf(layer);
  if (FactsOf(asked).weight_bits == 16) return false;
  if (asked != Precision::kFp32) matcher.Note(NameOf(asked));
  return true;
}

std::shared_ptr<plan::PackedWeights> PackedInGroups(const Matcher& matcher, const Weight& weight,
                                                    const at::Tensor& bias) {
  const at::Tensor& numbers = weight.parts[0];
  const bool fit_4_bits = numbers.min().item<int>() >= -8 && numbers.max().item<int>() <= 7;
  return matcher.store().Get(LazyFilters::InGroups(weight, bias),
                             kernels::SelectForGroups(fit_4_bits ? Precision::kInt4 : Precision::kInt8));
}

void MatchGroupedLinear(Matcher& matcher, Node* node) {
  const std::optional<Weight> weight = GroupedWeightOf(matcher, node->input(1));
  if (!weight) return;
  const bool is_static = GridOf(matcher, node->input(0)) && weight->Scales().defined();
  plan::QuantisedLinearLayer layer{weight->sizes()[1], weight->sizes()[0]};
  const at::Tensor bias = FloatConstant(node->input(2));
  if (is_static || !(bias.defined() ? bias.sizes().equals({layer.outputs}) : node->input(2)->mustBeNone()) ||
      !KeepsOwnNumbers(matcher, node))
    return;
  Chain chain{{node}, {node->input(0)}};
  Node* const rounding = node->input(0)->node();
  if (OwnGridOf(rounding) && matcher.Feeder(node->input(0), node)) {
    layer.grid = OwnGridOf(rounding);
    chain = {{rounding, node}, {rounding->input(0)}};
  }
  const auto weights = PackedInGroups(matcher, *weight, bias);
  Match match =
      matcher.WithEpilogue(chain, layer, [&](const auto& each) { return plan::QuantisedLinear(each, weights); });
  match.weights = {weights};
  matcher.Add(rewrite::kPackedLinear, match);
}

}  // namespace

void MatchGroupedWeights(Matcher& matcher) {
  if (!matcher.WantsOurs(rewrite::kPackedLinear)) return;
  for (Node* linear : matcher.Find({"aten::linear"})) MatchGroupedLinear(matcher, linear);
  for (Node* lookup : matcher.Find({"aten::embedding"})) {
    const std::optional<Weight> table = GroupedWeightOf(matcher, lookup->input(0));
    if (!table) continue;
    const auto packed = PackedInGroups(matcher, *table, {});
    matcher.Add(rewrite::kPackedLinear, {{{lookup}, {lookup->input(1)}},
                                         plan::QuantisedEmbedding(table->sizes()[0], table->sizes()[1], packed),
                                         {packed}});
  }
}

}  // namespace torchrun
