#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>

#include "lowering/passes/analysis.h"
#include "lowering/passes/passes.h"
#include "lowering/passes/weight.h"

namespace torchrun {
namespace {

// Whether this activation of a linear layer is multiplied by another layer of the same input.
bool GatesSibling(const Node* activation, const Node* linear) {
  const Node* const product = OnlyUser(activation->output());
  if (!Is(product, {"aten::mul"})) return false;
  const Node* const other = OtherOperand(product, activation->output())->node();
  return Is(other, {"aten::linear"}) && other->input(0) == linear->input(0);
}

// A sum or an activation that would be fused into the layer is worth more than merging it.
bool HasFusableUser(const Node* linear) {
  const Node* const user = OnlyUser(linear->output());
  return IsPlainSum(user) || (MatchActivation(user) && !GatesSibling(user, linear));
}

bool IsMergeable(Node* linear, const Analysis& analysis) {
  const at::Tensor weight = FloatConstant(linear->input(1)), bias = FloatConstant(linear->input(2));
  return weight.defined() && weight.dim() == 2 &&
         (bias.defined() ? bias.sizes().equals({weight.size(0)}) : linear->input(2)->mustBeNone()) &&
         analysis.AreStable(linear->inputs()) && analysis.IsStable(linear->output()) &&
         analysis.MayChangeLayout(linear) && !HasFusableUser(linear);
}

void Merge(const GraphPtr& graph, const std::vector<Node*>& siblings) {
  std::vector<at::Tensor> weights, biases;
  for (const Node* sibling : siblings) {
    weights.push_back(FloatConstant(sibling->input(1)));
    const at::Tensor bias = FloatConstant(sibling->input(2));
    biases.push_back(bias.defined() ? bias : at::zeros({weights.back().size(0)}));
  }
  const torch::jit::WithInsertPoint guard(siblings[0]);
  Value* all = graph->insert(c10::aten::linear, {siblings[0]->input(0), Weight{weights}.InsertBefore(siblings[0]),
                                                 graph->insertConstant(at::cat(biases))});
  all->node()->copyMetadata(siblings[0]);
  int64_t start = 0;
  for (size_t i = 0; i < siblings.size(); start += weights[i++].size(0))
    siblings[i]->output()->replaceAllUsesWith(graph->insert(c10::aten::narrow, {all, -1, start, weights[i].size(0)}));
}

}  // namespace

bool MergeSiblingLinears(const GraphPtr& graph, const std::vector<Node*>& pinned,
                         const std::function<bool(const Node*)>& stays_apart) {
  // By input, width and block. The widths differ where one of the layers would fail.
  std::map<std::tuple<size_t, int64_t, torch::jit::Block*>, std::vector<Node*>> families;
  {
    Analysis analysis(graph);
    analysis.PinState(pinned);
    for (Node* linear : NodesOf(graph, {"aten::linear"})) {
      if (!IsMergeable(linear, analysis) || stays_apart(linear)) continue;
      const int64_t width = FloatConstant(linear->input(1)).size(1);
      families[{linear->input(0)->unique(), width, linear->owningBlock()}].push_back(linear);
    }
  }
  bool has_merged = false;
  for (const auto& [key, siblings] : families) {
    if (siblings.size() < 2) continue;
    Merge(graph, siblings);
    for (Node* sibling : siblings) sibling->destroy();
    has_merged = true;
  }
  return has_merged;
}

}  // namespace torchrun
