// The operators that run on the vector kernels, where no other pattern has taken them in.
#include "lowering/patterns/grids.h"
#include "lowering/patterns/patterns.h"
#include "plan/steps/concatenation.h"
#include "plan/steps/elementwise.h"
#include "plan/steps/layer_norm.h"
#include "plan/steps/pooling.h"
#include "plan/steps/softmax.h"
#include "plan/steps/upsampling.h"

namespace torchrun {
namespace {

// A kind that has the node's own inputs, or null.
plan::KindPtr KindWithInputsOf(const Node* node) {
  const std::string_view name = node->kind().toUnqualString();
  const size_t count = node->inputs().size();
  const int rank = EndsWith(name, "1d") ? 3 : 4;
  const auto is_integer = [&](size_t input) { return node->input(input)->type()->kind() == c10::TypeKind::IntType; };
  if (name == "layer_norm") return plan::LayerNorm();
  if (name == "softmax") {
    const bool is_usual = count == 3 && is_integer(1) && (node->input(2)->mustBeNone() || IsFloatType(node->input(2)));
    return is_usual ? plan::Softmax() : nullptr;
  }
  if (name == "mean") {
    const bool is_usual = count == 4 && IntegersConstant(node->input(1)) && node->input(3)->mustBeNone();
    return is_usual ? plan::MeanOverPixels() : nullptr;
  }
  if (EndsWith(name, "cat")) return count == 2 && is_integer(1) ? plan::Concatenation() : nullptr;
  if (StartsWith(name, "upsample")) {
    // The other overloads have a factor for each axis, and here serve only with none.
    const auto has_factor = [&](const char* factor) {
      return node->hasNamedInput(factor) && !node->namedInput(factor)->mustBeNone();
    };
    if (has_factor("scales") || has_factor("scales_h") || has_factor("scales_w") || node->hasNamedInput("out"))
      return nullptr;
    return Contains(name, "bilinear") ? plan::BilinearResizing() : plan::NearestUpsampling(rank);
  }
  if (StartsWith(name, "adaptive")) return count == 2 ? plan::AdaptivePooling(rank) : nullptr;
  return node->hasNamedInput("out") ? nullptr : plan::WindowPooling(rank, StartsWith(name, "avg"));
}

bool IsOneNumber(const Value* value) {
  const auto constant = torch::jit::toIValue(value);
  return !IsTensor(value) || (constant && constant->toTensor().numel() == 1);
}

std::vector<float> NumbersOf(const at::Tensor& list) {
  const at::Tensor dense = list.contiguous();
  return {dense.const_data_ptr<float>(), dense.const_data_ptr<float>() + dense.numel()};
}

// Whether it comes from an image's mean through a few small layers, as the gate of squeeze-and-excitation does.
bool IsGate(const Value* value) {
  constexpr int kMostNodes = 8;
  for (int i = 0; i < kMostNodes && !value->node()->inputs().empty(); ++i, value = value->node()->input(0)) {
    if (Is(value->node(), {"aten::adaptive_avg_pool1d", "aten::adaptive_avg_pool2d", "aten::mean"})) return true;
    if (IsArithmetic(value->node(), "mul") && !IsOneNumber(value->node()->input(1))) break;
  }
  return false;
}

// Null unless just one factor is a gate.
const Value* OnlyGateOf(const Node* product) {
  const bool first = IsGate(product->input(0)), second = IsGate(product->input(1));
  return first == second ? nullptr : product->input(first ? 0 : 1);
}

void MatchArithmetic(Matcher& matcher, Node* node) {
  const auto norm = MatchBatchNorm(node);
  const bool multiplies = IsArithmetic(node, "mul");
  const bool is_arithmetic = (multiplies || IsPlainSum(node)) && matcher.LooksReal(node->output()) &&
                             !IsOneNumber(node->input(0)) && !IsOneNumber(node->input(1));
  if (!(norm ? matcher.AreStable(node->inputs().slice(1)) : is_arithmetic)) return;
  Chain chain{{node}, node->inputs().slice(0, norm ? 1 : 2).vec()};
  const kernels::Activation activation = matcher.TakeActivation(chain);
  if (norm)
    return matcher.Add(rewrite::kVectorOps,
                       {chain, plan::BatchNorm(NumbersOf(norm->factor), NumbersOf(norm->addend), activation)});
  Match match{chain, plan::Arithmetic({multiplies, /*keeps_sizes=*/!node->kind().is_aten(), activation})};
  match.link = {multiplies ? Link::kNone : Link::kPassesOn, TakeGrid(matcher, match.chain)};
  if (multiplies && matcher.recipe().precision == Precision::kFp16) match.link.in_floats = OnlyGateOf(node);
  if (match.link.in_floats) match.link.role = Link::kPassesOn;
  matcher.Add(rewrite::kVectorOps, match);
}

void MatchWithOwnInputs(Matcher& matcher, Node* node) {
  Match match{{{node}, node->inputs().vec()}, KindWithInputsOf(node)};
  if (!match.kind || !matcher.MayChangeLayout(node)) return;
  if (match.kind->takes_narrow()) match.link = {Link::kPassesOn, TakeGrid(matcher, match.chain)};
  matcher.Add(rewrite::kVectorOps, match);
}

}  // namespace

void MatchVectorOperators(Matcher& matcher) {
  if (!matcher.WantsOurs(rewrite::kVectorOps)) return;
  for (Node* node : matcher.Find({"aten::max_pool1d", "aten::max_pool2d", "aten::avg_pool1d", "aten::avg_pool2d",
                                  "aten::adaptive_avg_pool1d", "aten::adaptive_avg_pool2d", "aten::mean",
                                  "aten::layer_norm", "aten::softmax", "aten::cat", "aten::concat",
                                  "aten::upsample_nearest1d", "aten::upsample_nearest2d", "aten::upsample_bilinear2d"}))
    MatchWithOwnInputs(matcher, node);
  for (Node* node : matcher.Find({"aten::batch_norm", "aten::add", "aten::mul", "torchrun::add", "torchrun::mul"})) {
    if (matcher.MayChangeLayout(node)) MatchArithmetic(matcher, node);
  }
  for (Node* node : matcher.Find({"aten::relu", "aten::relu6", "aten::hardtanh", "aten::clamp", "aten::clip",
                                  "aten::leaky_relu", "aten::elu", "aten::gelu", "aten::silu", "aten::mish",
                                  "aten::sigmoid", "aten::tanh", "aten::hardswish", "aten::hardsigmoid"})) {
    const auto activation = MatchActivation(node);
    if (!activation || !matcher.MayChangeLayout(node)) continue;
    Match match{{{node}, {node->input(0)}}, plan::Activation(*activation)};
    match.link = {Link::kPassesOn, TakeGrid(matcher, match.chain)};
    matcher.Add(rewrite::kVectorOps, match);
  }
}

}  // namespace torchrun
