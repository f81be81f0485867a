// What lies between a decoder's products: RMS norms, rotary positions and gates.
#include "lowering/patterns/decoder.h"

#include <cfloat>

#include "lowering/patterns/patterns.h"
#include "plan/steps/gate.h"
#include "plan/steps/rms_norm.h"
#include "plan/steps/rotary.h"

namespace torchrun {
namespace {

// These nodes, in the graph's order, if nothing else reads what passes between them and nothing writes what they read.
std::optional<Chain> ChainOf(const Matcher& matcher, std::vector<Node*> nodes, std::vector<Value*> inputs) {
  std::sort(nodes.begin(), nodes.end(), [](const Node* a, const Node* b) { return a != b && a->isBefore(b); });
  const auto is_inside = [&](const torch::jit::Use& use) { return std::count(nodes.begin(), nodes.end(), use.user); };
  for (const Node* node : nodes) {
    if (node->owningBlock() != nodes.back()->owningBlock()) return std::nullopt;
    for (const Value* output : node->outputs()) {
      if (node != nodes.back() && !std::all_of(output->uses().begin(), output->uses().end(), is_inside))
        return std::nullopt;
    }
  }
  if (!matcher.AreStable(inputs) || !matcher.MayChangeLayout(nodes.back())) return std::nullopt;
  return Chain{std::move(nodes), std::move(inputs)};
}

struct SpelledRmsNorm {
  std::vector<Node*> nodes;  // the last gives the result
  Value* input;
  double epsilon;
};

// x * rsqrt(mean(x ** 2, -1, keepdim) + epsilon), from its mean. The root may be a power, or a divisor.
std::optional<SpelledRmsNorm> ReadRmsNorm(Node* mean) {
  if (mean->inputs().size() != 4 || IntegersConstant(mean->input(1)) != std::vector<int64_t>{-1} ||
      !IsConstant(mean->input(2), true) || !mean->input(3)->mustBeNone())
    return std::nullopt;
  Node *const square = mean->input(0)->node(), *const sum = OnlyUser(mean->output());
  const bool is_square = Is(square, {"aten::square"}) || WithNumber(mean->input(0), "pow", 2) ||
                         (Is(square, {"aten::mul"}) && square->input(0) == square->input(1));
  if (!is_square || !Is(sum, {"aten::add"}) || sum->inputs().size() != 3 || !NumberConstant(sum->input(1)) ||
      !IsConstant(sum->input(2), 1))
    return std::nullopt;
  Node* const root = OnlyUser(sum->output());
  Node* const scaled = Is(root, {"aten::rsqrt", "aten::pow", "aten::sqrt"}) ? OnlyUser(root->output()) : nullptr;
  if (!Is(scaled, {"aten::mul", "aten::div"}) || scaled->inputs().size() != 2) return std::nullopt;
  Value* const x = square->input(0);
  const bool fits = Is(scaled, {"aten::mul"})
                        ? (Is(root, {"aten::rsqrt"}) || WithNumber(root->output(), "pow", -0.5)) &&
                              OtherOperand(scaled, root->output()) == x
                        : Is(root, {"aten::sqrt"}) && scaled->input(0) == x;
  if (!fits) return std::nullopt;
  return SpelledRmsNorm{{square, mean, sum, root, scaled}, x, *NumberConstant(sum->input(1))};
}

void MatchRmsNorms(Matcher& matcher) {
  for (Node* mean : matcher.Find({"aten::mean"})) {
    std::optional<SpelledRmsNorm> norm = ReadRmsNorm(mean);
    if (!norm) continue;
    Value *const normed = norm->nodes.back()->output(), *weight = nullptr;
    if (Node* product = OnlyUser(normed); Is(product, {"aten::mul"})) {
      const at::Tensor gains = FloatConstant(OtherOperand(product, normed));
      if (gains.defined() && gains.dim() == 1 && gains.size(0) > 1) {
        weight = OtherOperand(product, normed);
        norm->nodes.push_back(product);
      }
    }
    if (const auto chain = ChainOf(matcher, norm->nodes, {norm->input, weight}))
      matcher.Add(rewrite::kVectorOps, {*chain, plan::RmsNorm(norm->epsilon)});
  }
  for (Node* norm : matcher.Find({"aten::rms_norm"})) {
    const at::Tensor weight = FloatConstant(norm->input(2));
    const auto epsilon = norm->input(3)->mustBeNone() ? FLT_EPSILON : NumberConstant(norm->input(3));
    if (!weight.defined() || weight.dim() != 1 || IntegersConstant(norm->input(1)) != weight.sizes().vec() || !epsilon)
      continue;
    if (const auto chain = ChainOf(matcher, {norm}, {norm->input(0), norm->input(2)}))
      matcher.Add(rewrite::kVectorOps, {*chain, plan::RmsNorm(*epsilon)});
  }
}

std::optional<kernels::Range> BoundsOf(const Node* slice) {
  if (!Is(slice, {"aten::slice"}) || slice->inputs().size() != 5 || !IsConstant(slice->input(4), 1) ||
      !NumberConstant(slice->input(1)))
    return std::nullopt;
  const auto bound = [&](int input, int64_t if_none) {
    return slice->input(input)->mustBeNone() ? if_none : torch::jit::constant_as<int64_t>(slice->input(input));
  };
  const std::optional<int64_t> begin = bound(2, 0), end = bound(3, INT64_MAX);
  return begin && end ? std::optional(kernels::Range{*begin, *end}) : std::nullopt;
}

// x * cosines + cat(-x[..., half:], x[..., :half]) * sines
void MatchRotary(Matcher& matcher, Node* cat) {
  Node* const list = cat->input(0)->node();
  if (!Is(list, {"prim::ListConstruct"}) || list->inputs().size() != 2 || !Is(list->input(0)->node(), {"aten::neg"}))
    return;
  Node *const negation = list->input(0)->node(), *const second = negation->input()->node(),
              *const first = list->input(1)->node();
  const std::optional<kernels::Range> near = BoundsOf(first), far = BoundsOf(second);
  Node* const turned = OnlyUser(cat->output());
  Node* const sum = Is(turned, {"aten::mul"}) ? OnlyUser(turned->output()) : nullptr;
  if (!near || !far || !IsPlainSum(sum) || !sum->kind().is_aten() || !NumberConstant(cat->input(1))) return;
  Node* const kept = OtherOperand(sum, turned->output())->node();
  Value* const x = first->input(0);
  const int64_t half = near->end, axis = *NumberConstant(first->input(1));
  if (axis < -1 || axis >= plan::kMostAxes || second->input(0) != x || near->begin != 0 || half < 1 ||
      half > plan::kMostItems || far->begin != half || far->end < 2 * half || !IsConstant(second->input(1), axis) ||
      !(IsConstant(cat->input(1), axis) || IsConstant(cat->input(1), -1)) || !Is(kept, {"aten::mul"}) ||
      !OtherOperand(kept, x))
    return;
  if (const auto chain = ChainOf(matcher, {first, second, negation, list, cat, turned, kept, sum},
                                 {x, OtherOperand(kept, x), OtherOperand(turned, cat->output())}))
    matcher.Add(rewrite::kVectorOps, {*chain, plan::Rotary(half, axis)});
}

// The linear layer of whose output this is a part.
const Node* LinearWithPart(const Value* part) {
  const Node* view = part->node();
  if (Is(view, {"prim::ListUnpack", "aten::__getitem__"})) view = view->input(0)->node();
  const bool is_part = Is(view, {"aten::narrow", "aten::slice", "aten::chunk", "aten::split", "aten::split_with_sizes",
                                 "prim::ConstantChunk"});
  return is_part && Is(view->input(0)->node(), {"aten::linear"}) ? view->input(0)->node() : nullptr;
}

void MatchGate(Matcher& matcher, Node* product) {
  for (const int side : {0, 1}) {
    Node* const gate = product->input(side)->node();
    const std::optional<kernels::Activation> activation = MatchActivation(gate);
    Value* const values = product->input(1 - side);
    if (!activation || !LinearWithPart(values) || LinearWithPart(values) != LinearWithPart(gate->input(0))) continue;
    if (const auto chain = ChainOf(matcher, {gate, product}, {gate->input(0), values}))
      matcher.Add(rewrite::kVectorOps, {*chain, plan::Gate(*activation)});
  }
}

}  // namespace

bool HasUnnormedResiduals(const Matcher& matcher) {
  for (Node* node : NodesOf(matcher.graph(), {"aten::layer_norm", "aten::rms_norm", "aten::mean"})) {
    if (!Is(node, {"aten::layer_norm"})) {
      if (Is(node, {"aten::rms_norm"}) || ReadRmsNorm(node)) return true;
      continue;
    }
    const auto& uses = node->input(0)->uses();
    if (std::any_of(uses.begin(), uses.end(), [](const torch::jit::Use& use) { return IsPlainSum(use.user); }))
      return true;
  }
  return false;
}

void MatchDecoderSteps(Matcher& matcher) {
  if (!matcher.WantsOurs(rewrite::kVectorOps)) return;
  MatchRmsNorms(matcher);
  for (Node* cat : matcher.Find({"aten::cat"})) MatchRotary(matcher, cat);
  for (Node* product : matcher.Find({"aten::mul"})) MatchGate(matcher, product);
}

}  // namespace torchrun
