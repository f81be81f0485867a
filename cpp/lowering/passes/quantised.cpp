#include "lowering/passes/quantised.h"

#include <ATen/ops/full.h>
#include <torch/csrc/jit/passes/dead_code_elimination.h>

#include "lowering/model/aliases.h"
#include "lowering/model/grid_operators.h"
#include "lowering/passes/match.h"

namespace torchrun {
namespace {

// Reads (bytes - zero points) * scales from the operators that make one weight.
class WeightReader {
 public:
  explicit WeightReader(const Aliases& aliases) : aliases_(aliases) {}

  // Types, broadcasting and reshapes allow for much else, so what was read is held against what they compute.
  std::optional<Weight> Read(const Value* value) try {
    std::optional<Weight> weight = Follow(value, kMostSteps);
    if (!weight) return std::nullopt;
    const at::Tensor expected = AsFloatWeight(Evaluate(value, kMostSteps));
    if (!expected.defined() || expected.dim() < 2) return std::nullopt;
    Normalise(*weight);
    const at::Tensor computed = weight->Compute();
    const bool agrees = computed.sizes() == expected.sizes() &&
                        (computed.equal(expected) || computed.allclose(expected, /*rtol=*/3e-7, /*atol=*/0));
    return agrees ? weight : std::nullopt;
  } catch (const NotConstant&) {
    return std::nullopt;
  } catch (const c10::Error&) {  // it is for the model's own call to fail
    return std::nullopt;
  }

 private:
  struct NotConstant {};
  static constexpr int kMostSteps = 48, kMostEvaluations = 1024;

  // It keeps nothing, since each step on the way is as large as the weight is in fp32.
  c10::IValue Evaluate(const Value* value, int steps_left) {
    if (const auto constant = torch::jit::toIValue(value)) return *constant;
    const Node* const node = value->node();
    const bool is_list =
        node->kind() == c10::prim::ListConstruct && value->type()->isSubtypeOf(*c10::ListType::ofInts());
    const bool is_known =
        node->kind().is_aten() || Is(node, {"prim::min", "torchrun::of_type", "torchrun::number", kOnGrid, kOnOwnGrid});
    const c10::FunctionSchema* const schema = is_known ? node->maybeSchema() : nullptr;
    const bool is_pure = schema && !schema->is_mutable() && !schema->is_vararg() && !node->isNondeterministic() &&
                         !node->hasSideEffects() && node->outputs().size() == 1;
    if (!steps_left || ++evaluations_ > kMostEvaluations || !(is_list || is_pure) || aliases_.IsWritten(value))
      throw NotConstant();
    torch::jit::Stack stack;
    for (const Value* input : node->inputs()) stack.push_back(Evaluate(input, steps_left - 1));
    if (is_list) return c10::fmap(stack, [](const c10::IValue& item) { return item.toInt(); });
    node->getOperation()(stack);
    return stack.back();
  }

  // As float32, with as many axes as the weight.
  at::Tensor Parameter(const Value* value, const Weight& weight) {
    const c10::IValue given = Evaluate(value, kMostSteps);
    at::Tensor numbers =
        given.isTensor() ? given.toTensor().to(at::kFloat) : at::full({}, given.toScalar(), at::kFloat);
    while (numbers.dim() < weight.parts[0].dim()) numbers = numbers.unsqueeze(0);
    if (numbers.dim() != weight.parts[0].dim()) throw NotConstant();
    return numbers;
  }

  // A weight that the file has in floats, and quantises as it runs.
  Weight FromGrid(const Node* node) {
    Weight weight{{Evaluate(node->output(), kMostSteps).toTensor()}};
    weight.scale = Parameter(node->input(1), weight);
    weight.zero_point = Parameter(node->input(2), weight);
    const bool has_sign = Evaluate(node->input(3), kMostSteps).toInt() < 0;
    weight.parts[0] =
        weight.parts[0].div(weight.scale).round().add(weight.zero_point).to(has_sign ? at::kChar : at::kByte);
    return weight;
  }

  std::vector<int64_t> SizesAfter(const Node* reshape, const at::Tensor& bytes) {
    torch::jit::Stack stack{bytes.contiguous()};
    for (const Value* input : reshape->inputs().slice(1)) stack.push_back(Evaluate(input, kMostSteps));
    reshape->getOperation()(stack);
    return stack.back().toTensor().sizes().vec();
  }

  // From groups that each have a row, or an axis, to the filters that they are parts of.
  static Weight Reshaped(Weight weight, at::IntArrayRef sizes) {
    const std::vector<int64_t> groups = weight.parts[0].narrow(-1, 0, 1).sizes().vec();
    if (weight.parts[0].sizes() == sizes) return weight;
    weight.parts[0] = weight.parts[0].reshape(sizes);
    for (at::Tensor* parameter : {&weight.scale, &weight.zero_point}) {
      if (!parameter->defined()) continue;
      std::vector<int64_t> shape(sizes.size(), 1);
      if (parameter->numel() > 1) {
        if (sizes.size() < 2) throw NotConstant();
        shape[0] = sizes[0];
        shape[1] = -1;
        *parameter = parameter->expand(groups);
      }
      *parameter = parameter->reshape(shape);
    }
    return weight;
  }

  std::optional<Weight> Follow(const Value* value, int steps_left) {
    const Node* const node = value->node();
    if (Is(node, {kOnGrid})) return FromGrid(node);
    if (node->kind() == c10::prim::Constant || IsByte(CastType(node))) {
      const c10::IValue bytes = Evaluate(value, kMostSteps);
      const bool fits = bytes.isTensor() && IsByte(bytes.toTensor().scalar_type()) && bytes.toTensor().dim();
      return fits ? std::optional(Weight{{bytes.toTensor()}}) : std::nullopt;
    }
    const bool keeps_numbers = CastType(node) || Is(node, {"torchrun::of_type", "aten::contiguous", "aten::clone"});
    const bool reshapes = IsReshape(node), turns = IsTransposition(node);
    if (!steps_left || !(keeps_numbers || reshapes || turns || Is(node, {"aten::sub", "aten::mul"})))
      return std::nullopt;
    std::optional<Weight> weight = Follow(node->input(0), steps_left - 1);
    if (!weight || keeps_numbers) return weight;
    if (reshapes) return Reshaped(*weight, SizesAfter(node, weight->parts[0]));
    if (turns) return weight->Viewed([](const at::Tensor& each) { return each.t(); });
    const at::Tensor parameter = Parameter(node->input(1), *weight);
    if (node->kind() == c10::aten::sub) {
      weight->zero_point = parameter;
    } else {
      weight->scale = weight->scale.defined() ? weight->scale.mul(parameter) : parameter;
    }
    return weight;
  }

  // To bytes with a sign, a scale, and zero points only if any is not 0.
  static void Normalise(Weight& weight) {
    at::Tensor& bytes = weight.parts[0];
    const std::vector<int64_t> single(bytes.dim(), 1);
    if (!weight.scale.defined()) weight.scale = at::full(single, 1, at::kFloat);
    if (!weight.zero_point.defined()) weight.zero_point = at::full(single, 0, at::kFloat);
    if (bytes.scalar_type() == at::kByte) {
      const int middle = bytes.max().item<int>() < 16 ? 8 : 128;
      bytes = bytes.to(at::kShort).sub(middle).to(at::kChar);
      weight.zero_point = weight.zero_point.sub(middle);
    }
    if (!weight.zero_point.any().item<bool>()) weight.zero_point.reset();
  }

  const Aliases& aliases_;
  int evaluations_ = 0;
};

bool HasBytes(const GraphPtr& graph) {
  bool has_bytes = false;
  ForEachNode(graph->block(), [&](const Node* node) {
    const bool holds_tensor = node->kind() == c10::prim::Constant && IsTensor(node->output());
    has_bytes |=
        holds_tensor ? IsByte(node->t(c10::attr::value).scalar_type()) : IsByte(CastType(node)) || Is(node, {kOnGrid});
  });
  return has_bytes;
}

bool AreSameGrid(const Node* one, const Node* other) {
  for (size_t i = 1; i < one->inputs().size(); ++i) {
    const std::optional<double> number = NumberConstant(one->input(i));
    if (!number || number != NumberConstant(other->input(i))) return false;
  }
  return true;
}

// Through what a quantise or a dequantise has beside the rounding.
const Node* BehindGridArithmetic(const Node* node) {
  while (IsReshape(node) || CastType(node) || Is(node, {"aten::clamp", "aten::add", "torchrun::of_type"}))
    node = node->input(0)->node();
  return node;
}

}  // namespace

QuantisedWeights::QuantisedWeights(const GraphPtr& graph) : graph_(graph) {
  if (!HasBytes(graph)) return;
  std::vector<std::pair<torch::jit::Use, size_t>> uses;
  {
    const Aliases aliases(graph);
    std::unordered_map<const Value*, size_t> numbers;
    for (Node* layer : NodesOf(graph, {"aten::linear", "aten::mm", "aten::matmul", "aten::addmm", "aten::embedding",
                                       "aten::conv1d", "aten::conv2d", "aten::convolution", "aten::_convolution",
                                       "aten::conv_transpose1d", "aten::conv_transpose2d"})) {
      const size_t input = layer->kind() == c10::aten::embedding ? 0 : layer->kind() == c10::aten::addmm ? 2 : 1;
      const Value* const value = layer->input(input);
      if (!numbers.count(value)) {
        const std::optional<Weight> weight = WeightReader(aliases).Read(value);
        if (!weight) continue;
        numbers[value] = weights_.size();
        weights_.push_back(*weight);
      }
      uses.push_back({{layer, input}, numbers.at(value)});
    }
  }
  const size_t first = graph->inputs().size();
  for (size_t i = 0; i < weights_.size(); ++i) graph->addInput()->setType(c10::TensorType::get());
  for (const auto& [use, number] : uses) use.user->replaceInput(use.offset, graph->inputs()[first + number]);
  if (!uses.empty()) torch::jit::EliminateDeadCode(graph);
}

void QuantisedWeights::Restore() {
  for (; !weights_.empty(); weights_.pop_back()) {
    Value* const input = graph_->inputs().back();
    while (input->hasUses()) {
      const torch::jit::Use use = input->uses().back();
      use.user->replaceInput(use.offset, weights_.back().InsertBefore(use.user));
    }
    graph_->eraseInput(input->offset());
  }
}

void TidyRoundings(const GraphPtr& graph) {
  const std::vector<Node*> roundings = NodesOf(graph, {kOnGrid, kOnOwnGrid});
  if (roundings.empty()) return;
  std::vector<Node*> idle, shared;
  {
    const Aliases aliases(graph);
    for (Node* node : roundings) {
      if (aliases.IsWritten(node->output())) continue;
      const auto is_linear = [](const torch::jit::Use& use) { return Is(use.user, {"aten::linear"}) && !use.offset; };
      const auto& uses = node->output()->uses();
      if (Is(node, {kOnOwnGrid})) {
        if (std::all_of(uses.begin(), uses.end(), is_linear)) shared.push_back(node);
        continue;
      }
      const Value* const x = node->input(0);
      if (Is(x->node(), {kOnGrid}) && AreSameGrid(node, x->node()) && !aliases.IsWritten(x) &&
          !(aliases.IsLasting(x) && aliases.IsLasting(node->output())))
        idle.push_back(node);
      // What a zero point of 0 adds, where torchao multiplies the bytes as they are.
      if (Node* sum = OnlyUser(node->output());
          sum && sum->outputs().size() == 1 && WithNumber(sum->output(), "add", 0))
        idle.push_back(sum);
    }
  }
  for (Node* node : idle) {
    node->output()->replaceAllUsesWith(node->input(0));
    node->destroy();
  }
  for (Node* node : shared) {
    while (node->hasUses()) {
      Node* const linear = node->output()->uses().back().user;
      Node* const own = graph->createClone(node, [](Value* same) { return same; })->insertBefore(node);
      linear->replaceInput(0, own->copyMetadata(linear)->output());
    }
    node->destroy();
  }
}

bool RoundsActivations(const GraphPtr& graph) {
  if (!NodesOf(graph, {kOnGrid, kOnOwnGrid}).empty()) return true;
  for (const Node* user : NodesOf(graph, {"aten::sub", "aten::mul", "aten::mm", "aten::_int_mm"})) {
    const Node* node = user->input(0)->node();
    const auto is_narrow = [](const Node* cast) {
      return CastType(cast) && c10::elementSize(*CastType(cast)) == 1 && CastType(cast) != at::kBool;
    };
    while (!is_narrow(node) && (IsReshape(node) || CastType(node) || Is(node, {"torchrun::of_type"})))
      node = node->input(0)->node();
    if (is_narrow(node) && (at::isFloatingType(*CastType(node)) || Is(BehindGridArithmetic(node), {"aten::round"})))
      return true;
  }
  return false;
}

}  // namespace torchrun
