#include <torch/csrc/jit/passes/dead_code_elimination.h>

#include "lowering/model/adapt.h"
#include "lowering/passes/analysis.h"
#include "lowering/passes/passes.h"
#include "lowering/passes/quantised.h"

namespace torchrun {
namespace {

// addmm(bias, x, weight) and matmul(x, weight) are linear layers whose weight is stored transposed.
void SpellProductsAsLinear(const GraphPtr& graph) {
  for (Node* node : NodesOf(graph, {"aten::addmm", "aten::matmul", "aten::mm"})) {
    const bool has_bias = node->kind() == c10::aten::addmm;
    if (node->inputs().size() != (has_bias ? 5 : 2)) continue;
    const std::optional<Weight> weight = Weight::Of(node->input(has_bias ? 2 : 1));
    if (!weight || weight->sizes().size() != 2) continue;
    if (has_bias) {
      const at::Tensor bias = FloatConstant(node->input(0));
      if (!bias.defined() || !bias.sizes().equals({weight->sizes()[1]}) || !IsConstant(node->input(3), 1) ||
          !IsConstant(node->input(4), 1))
        continue;
    }
    const Weight turned = weight->Viewed([](const at::Tensor& each) { return each.t(); });
    Value* transposed = turned.is_quantised() ? turned.InsertBefore(node) : ConstantBefore(node, turned.Compute());
    Respell(node, "aten::linear",
            {node->input(has_bias ? 1 : 0), transposed, has_bias ? node->input(0) : ConstantBefore(node, {})});
  }
}

// The x of x * sigmoid(x).
Value* GatedBySelf(Node* product, const Analysis& analysis) {
  for (int side : {0, 1}) {
    Value *x = product->input(side), *gate = product->input(1 - side);
    if (Is(gate->node(), {"aten::sigmoid"}) && gate->node()->input(0) == x && analysis.LooksReal(x) &&
        analysis.IsStable(x) && analysis.IsStable(gate))
      return x;
  }
  return nullptr;
}

// The x of 0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x ** 3))), as GPT-2 spells its GELU.
Value* SpelledGelu(const Node* product, const Analysis& analysis) {
  const auto operand = [](const Value* value, std::string_view operation, double number) {
    return value ? WithNumber(value, operation, number) : nullptr;
  };
  Value *const x = operand(product->input(0), "mul", 0.5), *const tanh = operand(product->input(1), "add", 1);
  if (!x || !tanh || !Is(tanh->node(), {"aten::tanh"})) return nullptr;
  const Value* const sum = operand(tanh->node()->input(0), "mul", std::sqrt(2 / M_PI));
  if (!sum || !IsPlainSum(sum->node()) ||
      operand(operand(OtherOperand(sum->node(), x), "mul", 0.044715), "pow", 3) != x)
    return nullptr;
  const Node* const maker = x->node();
  const bool is_unchanged = maker->owningBlock() == product->owningBlock() && !WritesBetween(maker, product);
  return analysis.LooksReal(x) && is_unchanged ? x : nullptr;
}

bool IsExactInHalf(const c10::Scalar& number) {
  if (number.isComplex()) return false;
  const double value = number.toDouble();
  return static_cast<float>(c10::Half(value)) == value && static_cast<float>(c10::BFloat16(value)) == value;
}

}  // namespace

void UnwrapTracedNumbers(const GraphPtr& graph) {
  for (Node* node :
       NodesOf(graph, {"aten::add", "aten::sub", "aten::mul", "aten::div", "aten::add_", "aten::mul_", "aten::div_"})) {
    const c10::FunctionSchema* schema = node->maybeSchema();
    if (!schema || schema->overload_name() != "Tensor") continue;
    const auto other = torch::jit::constant_as<at::Tensor>(node->input(1));
    if (!other || other->dim() > 0 || other->scalar_type() == at::kBool)
      continue;  // the interpreter has no such Scalar
    // In place, nothing can widen, and libtorch would round a number to the type of a half-precision tensor.
    if (schema->is_mutable() && !IsExactInHalf(other->item())) continue;
    node->replaceInput(1, ConstantBefore(node, other->item()));
  }
}

void PrepareForRewrites(const GraphPtr& graph) {
  SpellProductsAsLinear(graph);
  DropIdleCasts(graph);
  TidyRoundings(graph);
  LetViewsTakeAnyLayout(graph);
  std::vector<std::pair<Node*, int>> gated;
  std::vector<Node*> gelus;
  {
    const Analysis analysis(graph);
    for (Node* product : NodesOf(graph, {"aten::mul", "torchrun::mul"})) {
      if (Value* x = GatedBySelf(product, analysis)) gated.emplace_back(product, x == product->input(1));
      if (SpelledGelu(product, analysis)) gelus.push_back(product);
    }
  }
  for (const auto& [product, side] : gated) Respell(product, "aten::silu", {product->input(side)});
  for (Node* product : gelus)
    Respell(product, "aten::gelu", {product->input(0)->node()->input(0), ConstantBefore(product, "tanh")});
  torch::jit::EliminateDeadCode(graph);
}

}  // namespace torchrun
