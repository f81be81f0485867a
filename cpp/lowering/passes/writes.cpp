// Turns in-place operators into pure ones, where nothing else can see the write.
#include <ATen/ExpandUtils.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/add.h>
#include <ATen/ops/div.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/mul.h>
#include <torch/csrc/jit/runtime/custom_operator.h>

#include "lowering/model/aliases.h"
#include "lowering/passes/passes.h"

namespace torchrun {
namespace {

// As the in-place operator, on a copy: the result has the first operand's type and layout, whatever the second is.
template <typename Compute>
torch::jit::Operator OnACopy(const char* schema, size_t count, Compute compute) {
  const auto run = [=](torch::jit::Stack& stack) {
    const auto inputs = torch::jit::last(stack, count);
    const at::Tensor &x = inputs[0].toTensor(), &other = inputs[1].toTensor();
    TORCH_CHECK(at::is_expandable_to(other.sizes(), x.sizes()), "the shapes do not match");
    at::Tensor result = at::empty_like(x);
    compute(result, x, other, inputs.back());
    torch::jit::drop(stack, count);
    stack.emplace_back(std::move(result));
  };
  return {schema, torch::jit::Operation(run), c10::AliasAnalysisKind::FROM_SCHEMA};
}

void Scale(torch::jit::Stack& stack) {
  const c10::Scalar factor = torch::jit::pop(stack).toScalar();
  const at::Tensor x = torch::jit::pop(stack).toTensor();
  stack.emplace_back(x.scalar_type() == at::kFloat && !factor.isComplex() ? x * factor : x.clone().mul_(factor));
}

// Whether a write is the only thing that could tell the value from a copy. Its memory must be new each time that the
// write runs, and must have been only read until then.
bool IsPrivate(const Value* value, const Node* write) {
  const Node* maker = value->node();
  if (maker->owningBlock() != write->owningBlock()) return false;
  // A trace spells an LSTM's or a GRU's cell out, with writes into the chunks of a product.
  if (Is(maker, {"prim::ListUnpack"}) && Is(maker->input()->node(), {"aten::unsafe_chunk"})) {
    const Node* chunk = maker->input()->node();
    const auto is_used_once = [](const Value* part) { return part->uses().size() == 1; };
    return is_used_once(value) && is_used_once(maker->input()) && is_used_once(chunk->input(0)) &&
           IsPrivate(chunk->input(0), chunk) && chunk->owningBlock() == write->owningBlock();
  }
  return IsPure(maker) && maker->outputs().size() == 1 &&
         std::all_of(value->uses().begin(), value->uses().end(), [&](const torch::jit::Use& use) {
           return use.user == write || use.user->isAfter(write) || IsPure(use.user);
         });
}

}  // namespace

void RegisterArithmetic() {
  using T = const at::Tensor&;
  using Last = const c10::IValue&;
  static const torch::jit::RegisterOperators registered({
      OnACopy("torchrun::add(Tensor self, Tensor other, Scalar alpha) -> Tensor", 3,
              [](at::Tensor& y, T a, T b, Last alpha) { at::add_out(y, a, b, alpha.toScalar()); }),
      OnACopy("torchrun::mul(Tensor self, Tensor other) -> Tensor", 2,
              [](at::Tensor& y, T a, T b, Last) { at::mul_out(y, a, b); }),
      OnACopy("torchrun::div(Tensor self, Tensor other) -> Tensor", 2,
              [](at::Tensor& y, T a, T b, Last) { at::div_out(y, a, b); }),
      // Unlike aten::mul, it rounds the number to the type of a half-precision tensor.
      torch::jit::Operator("torchrun::mul.Scalar(Tensor self, Scalar other) -> Tensor", torch::jit::Operation(Scale),
                           c10::AliasAnalysisKind::FROM_SCHEMA),
  });
}

void RemoveWrites(const GraphPtr& graph) {
  RegisterArithmetic();
  // In evaluation, dropout returns its input itself.
  for (Node* dropout : NodesOf(graph, {"aten::dropout", "aten::dropout_", "aten::feature_dropout",
                                       "aten::feature_dropout_", "aten::alpha_dropout", "aten::alpha_dropout_",
                                       "aten::feature_alpha_dropout", "aten::feature_alpha_dropout_"})) {
    if (!IsConstant(dropout->input(2), false) && !IsConstant(dropout->input(1), 0)) continue;
    dropout->output()->replaceAllUsesWith(dropout->input(0));
    dropout->destroy();
  }
  // The same, by an operator whose schema admits that it may return its input.
  for (Node* cast : NodesOf(graph, {"aten::type_as"})) {
    Value* no = ConstantBefore(cast, false);
    Respell(cast, "aten::to", {cast->input(0), cast->input(1), no, no, ConstantBefore(cast, {})});
  }
  for (Node* write : NodesOf(
           graph, {"aten::relu_", "aten::relu6_", "aten::hardtanh_", "aten::clamp_", "aten::leaky_relu_", "aten::elu_",
                   "aten::gelu_", "aten::silu_", "aten::mish_", "aten::sigmoid_", "aten::tanh_", "aten::hardswish_",
                   "aten::hardsigmoid_", "aten::masked_fill_", "aten::add_", "aten::mul_", "aten::div_"})) {
    Value* target = write->input(0);
    if (!IsTensor(target) || !IsPrivate(target, write)) continue;
    std::string kind = write->kind().toUnqualString();
    kind.pop_back();
    const bool is_arithmetic = kind == "add" || kind == "mul" || kind == "div";
    const bool has_tensor = std::any_of(write->inputs().begin() + 1, write->inputs().end(), IsTensor);
    // Bounds that are tensors could widen the type.
    if ((kind == "clamp" && write->schema().overload_name() == "Tensor") ||
        (kind == "div" && write->inputs().size() != 2))
      continue;
    const bool is_ours = (is_arithmetic && has_tensor) || kind == "mul";
    Node* pure = Respell(write, (is_ours ? "torchrun::" : "aten::") + kind, write->inputs());
    target->replaceAllUsesAfterNodeWith(pure, pure->output());
  }
}

}  // namespace torchrun
