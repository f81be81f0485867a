#include <torch/csrc/jit/passes/dead_code_elimination.h>
#include <torch/csrc/jit/passes/remove_mutation.h>

#include "optimize/passes/analysis.h"
#include "optimize/passes/passes.h"

namespace torchrun {
namespace {

void Respell(Node* old, c10::Symbol kind, at::ArrayRef<Value*> inputs) {
  Node* node = old->owningGraph()->create(kind, inputs)->insertBefore(old);
  node->copyMetadata(old);
  old->output()->replaceAllUsesWith(node->output()->setType(c10::TensorType::get()));
  old->destroy();
}

Value* ConstantBefore(Node* node, const c10::IValue& value) {
  const torch::jit::WithInsertPoint guard(node);
  return node->owningGraph()->insertConstant(value);
}

// addmm(bias, x, weight) and matmul(x, weight) are linear layers whose weight is stored transposed.
void SpellProductsAsLinear(const GraphPtr& graph) {
  for (Node* node : NodesOf(graph, {"aten::addmm", "aten::matmul", "aten::mm"})) {
    const bool has_bias = node->kind() == c10::aten::addmm;
    if (node->inputs().size() != (has_bias ? 5 : 2)) continue;
    const at::Tensor weight = FloatConstant(node->input(has_bias ? 2 : 1));
    if (!weight.defined() || weight.dim() != 2) continue;
    if (has_bias) {
      const at::Tensor bias = FloatConstant(node->input(0));
      if (!bias.defined() || !bias.sizes().equals({weight.size(1)}) || !IsConstant(node->input(3), 1) ||
          !IsConstant(node->input(4), 1))
        continue;
    }
    Value* transposed = ConstantBefore(node, weight.t());
    Respell(node, c10::aten::linear,
            {node->input(has_bias ? 1 : 0), transposed, has_bias ? node->input(0) : ConstantBefore(node, {})});
  }
}

// Whether its memory is new, and is seen only by its one user, which runs once each time that it is made.
bool IsPrivate(const Value* value) {
  const Node* node = value->node();
  if (value->uses().size() != 1 || value->uses()[0].user->owningBlock() != node->owningBlock()) return false;
  if (Is(node, {"prim::ListUnpack", "aten::unsafe_chunk"})) {
    const bool is_chunk = node->kind() != c10::prim::ListUnpack || Is(node->input(0)->node(), {"aten::unsafe_chunk"});
    return is_chunk && IsPrivate(node->input(0));
  }
  return Is(node, {"aten::linear", "aten::add", "aten::sub", "aten::mul", "aten::sigmoid", "aten::tanh"}) &&
         !node->hasNamedInput("out");
}

// A trace spells an LSTM's or a GRU's cell out, with writes into the chunks of a product. libtorch's own pass gives up
// on whatever has been in a list.
void PurifyPrivateWrites(const GraphPtr& graph) {
  for (Node* write : NodesOf(graph, {"aten::sigmoid_", "aten::tanh_", "aten::add_", "aten::mul_"})) {
    const std::string kind = write->kind().toQualString();
    if (IsTensor(write->input(0)) && IsPrivate(write->input(0)))
      Respell(write, c10::Symbol::fromQualString(kind.substr(0, kind.size() - 1)), write->inputs());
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

}  // namespace

void RemoveWrites(const GraphPtr& graph) {
  PurifyPrivateWrites(graph);
  torch::jit::RemoveTensorMutation(graph);
}

bool PrepareForRewrites(const GraphPtr& graph) {
  if (!NodesOf(graph, {"aten::as_strided", "aten::as_strided_", "aten::stride", "aten::storage_offset",
                       "aten::view_as_complex"})
           .empty())
    return false;
  RemoveWrites(graph);
  SpellProductsAsLinear(graph);
  std::vector<Node*> views;
  std::vector<std::pair<Node*, int>> gated;
  {
    const Analysis analysis(graph);
    for (Node* view : NodesOf(graph, {"aten::view", "aten::view_as"})) {
      const bool changes_type = view->input(1)->type()->kind() == c10::TypeKind::IntType;
      if (analysis.IsStable(view->input(0)) && !changes_type) views.push_back(view);
    }
    for (Node* product : NodesOf(graph, {"aten::mul"})) {
      if (Value* x = GatedBySelf(product, analysis)) gated.emplace_back(product, x == product->input(1));
    }
  }
  for (Node* view : views)
    Respell(view, view->kind() == c10::aten::view ? c10::aten::reshape : c10::aten::reshape_as, view->inputs());
  for (const auto& [product, side] : gated) Respell(product, c10::aten::silu, {product->input(side)});
  torch::jit::EliminateDeadCode(graph);
  return true;
}

}  // namespace torchrun
