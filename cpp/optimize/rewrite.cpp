#include "optimize/rewrite.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/jit/ir/alias_analysis.h>
#include <torch/csrc/jit/passes/remove_mutation.h>
#include <torch/csrc/jit/runtime/custom_operator.h>

#include "engine/graph_walk.h"

namespace torchrun {
namespace {

using torch::jit::AliasDb;
using torch::jit::Node;
using torch::jit::Stack;
using torch::jit::Value;
namespace aten = c10::aten;

at::Tensor PopTensorOrNone(Stack& stack) {
  c10::IValue value = torch::jit::pop(stack);
  return value.isNone() ? at::Tensor() : std::move(value).toTensor();
}

// The layer comes as an address among the inputs, since the interpreter makes one operation for all nodes of a kind.
void LayerOperation(Stack& stack) {
  const auto* layer = reinterpret_cast<const Layer*>(torch::jit::pop(stack).toInt());
  const at::Tensor residual = PopTensorOrNone(stack);
  stack.back() = layer->Run(stack.back().toTensor(), residual);
}

void AttentionOperation(Stack& stack) {
  const auto scale = torch::jit::pop(stack).toOptional<double>();
  const at::Tensor mask = PopTensorOrNone(stack), value = PopTensorOrNone(stack), key = PopTensorOrNone(stack),
                   query = PopTensorOrNone(stack);
  const at::Tensor output = PackedAttention(query, key, value, mask, scale);
  const auto optional_mask = mask.defined() ? std::optional(mask) : std::nullopt;
  stack.emplace_back(
      output.defined() ? output : at::scaled_dot_product_attention(query, key, value, optional_mask, 0, false, scale));
}

void RegisterOurOperators() {
  static const torch::jit::RegisterOperators registered({
      torch::jit::Operator("torchrun::layer(Tensor input, Tensor? residual, int layer) -> Tensor",
                           torch::jit::Operation(LayerOperation), c10::AliasAnalysisKind::FROM_SCHEMA),
      torch::jit::Operator(
          "torchrun::attention(Tensor query, Tensor key, Tensor value, Tensor? mask, float? scale) -> Tensor",
          torch::jit::Operation(AttentionOperation), c10::AliasAnalysisKind::FROM_SCHEMA),
  });
}

std::vector<Node*> NodesOf(const GraphPtr& graph, std::initializer_list<c10::Symbol> kinds) {
  std::vector<Node*> found;
  ForEachNode(graph->block(), [&](Node* node) {
    if (std::count(kinds.begin(), kinds.end(), node->kind())) found.push_back(node);
  });
  return found;
}

bool IsConstant(const Value* value, const c10::IValue& expected) {
  const auto constant = torch::jit::toIValue(value);
  if (constant && constant->isScalar() && expected.isScalar())
    return constant->toScalar().toComplexDouble() == expected.toScalar().toComplexDouble();
  return constant && constant->isString() && expected.isString() && constant->toStringRef() == expected.toStringRef();
}

bool IsTensor(const Value* value) { return value->type()->kind() == c10::TypeKind::TensorType; }

std::optional<at::Tensor> FloatConstant(const Value* value) {
  const auto constant = torch::jit::toIValue(value);
  if (!constant || !constant->isTensor()) return std::nullopt;
  const at::Tensor& tensor = constant->toTensor();
  if (!tensor.defined() || tensor.scalar_type() != at::kFloat || tensor.layout() != at::kStrided || tensor.numel() == 0)
    return std::nullopt;
  return tensor.detach();
}

bool ReadPair(const Value* value, int64_t least, std::vector<int64_t>& pair) {
  const auto constant = torch::jit::toIValue(value);
  if (!constant || !constant->isIntList()) return false;
  pair = constant->toIntVector();
  if (pair.size() == 1) pair.push_back(pair[0]);
  return pair.size() == 2 && std::min(pair[0], pair[1]) >= least;
}

std::optional<LayerSpec> MatchLayer(const Node* node) {
  const bool is_linear = node->kind() == aten::linear;
  const auto weight = FloatConstant(node->input(1));
  if (!weight || weight->dim() != (is_linear ? 2 : 4)) return std::nullopt;
  LayerSpec spec;
  spec.weight = *weight;
  spec.bias = FloatConstant(node->input(2));
  if (spec.bias ? !spec.bias->sizes().equals({weight->size(0)}) : !node->input(2)->mustBeNone()) return std::nullopt;
  if (is_linear) return spec;

  // The general forms have `transposed` and `output_padding` before the groups.
  const bool is_general = node->kind() != aten::conv2d;
  const auto groups = torch::jit::constant_as<int64_t>(node->input(is_general ? 8 : 6));
  if (!groups || (is_general && !IsConstant(node->input(6), false)) || !ReadPair(node->input(3), 1, spec.stride) ||
      !ReadPair(node->input(4), 0, spec.padding) || !ReadPair(node->input(5), 1, spec.dilation)) {
    return std::nullopt;
  }
  spec.groups = *groups;
  return spec;
}

Activation MatchActivation(const Node* node) {
  const c10::Symbol kind = node->kind();
  if (kind == aten::relu) return Activation::kRelu;
  if (kind == aten::silu) return Activation::kSilu;
  if (kind == aten::relu6 || (kind == aten::hardtanh && IsConstant(node->input(1), 0) && IsConstant(node->input(2), 6)))
    return Activation::kRelu6;
  if (kind == aten::gelu && IsConstant(node->input(1), "none")) return Activation::kGelu;
  if (kind == aten::gelu && IsConstant(node->input(1), "tanh")) return Activation::kGeluTanh;
  return Activation::kNone;
}

// The one node that uses this one's result, if there is one and it runs whenever this one does.
Node* OnlyUser(const Node* node) {
  const auto& uses = node->output()->uses();
  return uses.size() == 1 && uses[0].user->owningBlock() == node->owningBlock() ? uses[0].user : nullptr;
}

bool IsPlainSum(const Node* node) {
  return node && node->kind() == aten::add && node->inputs().size() == 3 && IsTensor(node->input(0)) &&
         IsTensor(node->input(1)) && IsConstant(node->input(2), 1);
}

// A layer, and the nodes that will become one with it.
struct Chain {
  LayerSpec spec;
  std::vector<Node*> nodes;
  int residual_input = -1;  // of nodes[1]
};

std::vector<Chain> FindChains(const GraphPtr& graph) {
  const AliasDb aliases(graph);
  std::vector<Chain> chains;
  std::unordered_set<const Node*> sums;
  for (Node* node : NodesOf(graph, {aten::linear, aten::conv2d, aten::convolution, aten::_convolution})) {
    const auto spec = MatchLayer(node);
    if (!spec || aliases.hasWriters(node->input(1)) || aliases.hasWriters(node->input(2))) continue;
    Chain chain{*spec, {node}};
    // The fused layer runs where its last node did, so what it reads must not change before then.
    if (!aliases.hasWriters(node->input(0))) {
      if (Node* sum = OnlyUser(node); IsPlainSum(sum) && !aliases.hasWriters(sum) && sums.insert(sum).second) {
        chain.residual_input = sum->input(0) == node->output() ? 1 : 0;
        chain.nodes.push_back(sum);
      }
      if (Node* next = OnlyUser(chain.nodes.back()); next && MatchActivation(next) != Activation::kNone) {
        chain.spec.activation = MatchActivation(next);
        chain.nodes.push_back(next);
      }
    }
    // Channels-last would turn a later reshape from a view into a copy, and lose a write through it.
    if (!chain.spec.is_convolution() || !aliases.hasWriters(chain.nodes.back()->output()))
      chains.push_back(std::move(chain));
  }
  return chains;
}

void Replace(Node* old, const char* kind, at::ArrayRef<Value*> inputs) {
  Node* node = old->owningGraph()->create(c10::Symbol::fromQualString(kind), inputs)->insertBefore(old);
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
  for (Node* node : NodesOf(graph, {aten::addmm, aten::matmul, aten::mm})) {
    const bool has_bias = node->kind() == aten::addmm;
    if (node->inputs().size() != (has_bias ? 5 : 2)) continue;
    const auto weight = FloatConstant(node->input(has_bias ? 2 : 1));
    if (!weight || weight->dim() != 2) continue;
    if (has_bias) {
      const auto bias = FloatConstant(node->input(0));
      if (!bias || !bias->sizes().equals({weight->size(1)}) || !IsConstant(node->input(3), 1) ||
          !IsConstant(node->input(4), 1))
        continue;
    }
    Value* transposed = ConstantBefore(node, weight->t());
    Replace(node, "aten::linear",
            {node->input(has_bias ? 1 : 0), transposed, has_bias ? node->input(0) : ConstantBefore(node, {})});
  }
}

}  // namespace

bool PrepareForRewrites(const GraphPtr& graph) {
  RegisterOurOperators();
  if (!NodesOf(graph, {aten::as_strided, aten::as_strided_, aten::stride, c10::Symbol::aten("storage_offset"),
                       aten::view_as_complex})
           .empty())
    return false;
  torch::jit::RemoveTensorMutation(graph);
  SpellProductsAsLinear(graph);
  std::vector<Node*> views = NodesOf(graph, {aten::view, aten::view_as});
  {
    const AliasDb aliases(graph);
    const auto must_stay = [&](Node* view) {
      return aliases.hasWriters(view) || view->input(1)->type()->kind() == c10::TypeKind::IntType;
    };
    views.erase(std::remove_if(views.begin(), views.end(), must_stay), views.end());
  }
  for (Node* view : views)
    Replace(view, view->kind() == aten::view ? "aten::reshape" : "aten::reshape_as", view->inputs());
  return true;
}

int MergeSiblingLinears(const GraphPtr& graph) {
  std::map<std::pair<size_t, torch::jit::Block*>, std::vector<Chain>> families;
  {
    const AliasDb aliases(graph);
    for (Chain& chain : FindChains(graph)) {
      Node* node = chain.nodes[0];
      if (chain.spec.is_convolution() || chain.nodes.size() > 1 || aliases.hasWriters(node)) continue;
      families[{node->input(0)->unique(), node->owningBlock()}].push_back(std::move(chain));
    }
  }
  int merged = 0;
  for (const auto& [input, siblings] : families) {
    if (siblings.size() < 2) continue;
    std::vector<at::Tensor> weights, biases;
    for (const Chain& sibling : siblings) {
      weights.push_back(sibling.spec.weight);
      biases.push_back(sibling.spec.bias.value_or(at::zeros({weights.back().size(0)})));
    }
    Node* first = siblings[0].nodes[0];
    const torch::jit::WithInsertPoint guard(first);
    Value* all = graph->insert(aten::linear, {first->input(0), graph->insertConstant(at::cat(weights)),
                                              graph->insertConstant(at::cat(biases))});
    int64_t start = 0;
    for (const Chain& sibling : siblings) {
      const int64_t width = sibling.spec.weight.size(0);
      sibling.nodes[0]->output()->replaceAllUsesWith(graph->insert(aten::narrow, {all, -1, start, width}));
      start += width;
    }
    ++merged;
  }
  for (const auto& [input, siblings] : families) {
    for (size_t i = 0; siblings.size() > 1 && i < siblings.size(); ++i) siblings[i].nodes[0]->destroy();
  }
  return merged;
}

void FuseLayers(const GraphPtr& graph, const std::function<const Layer*(const LayerSpec&)>& make) {
  for (Chain& chain : FindChains(graph)) {
    const Layer* layer = make(chain.spec);
    if (!layer) continue;
    // Read now: an earlier replacement may have changed them.
    Value* residual =
        chain.residual_input < 0 ? ConstantBefore(chain.nodes[0], {}) : chain.nodes[1]->input(chain.residual_input);
    Value* address = ConstantBefore(chain.nodes[0], reinterpret_cast<int64_t>(layer));
    Replace(chain.nodes.back(), "torchrun::layer", {chain.nodes[0]->input(0), residual, address});
    for (int i = static_cast<int>(chain.nodes.size()) - 2; i >= 0; --i) chain.nodes[i]->destroy();
  }
}

int ReplaceAttention(const GraphPtr& graph) {
  if (!CanRunKernels()) return 0;
  std::vector<Node*> nodes = NodesOf(graph, {aten::scaled_dot_product_attention});
  {
    const AliasDb aliases(graph);
    const auto must_stay = [&](Node* node) {
      return node->inputs().size() != 8 || !IsConstant(node->input(4), 0) || !IsConstant(node->input(5), false) ||
             !IsConstant(node->input(7), false) || aliases.hasWriters(node->output());
    };
    nodes.erase(std::remove_if(nodes.begin(), nodes.end(), must_stay), nodes.end());
  }
  for (Node* node : nodes)
    Replace(node, "torchrun::attention",
            {node->input(0), node->input(1), node->input(2), node->input(3), node->input(6)});
  return static_cast<int>(nodes.size());
}

}  // namespace torchrun
