// transformers casts to float32 around every norm and softmax, whatever the model's type is.
#include "lowering/model/grid_operators.h"
#include "lowering/passes/match.h"
#include "lowering/passes/passes.h"
#include "lowering/passes/weight.h"

namespace torchrun {
namespace {

// The values that can only be float32 tensors.
class KnownFloats {
 public:
  bool Has(const Value* value) const { return known_.count(value) || Weight::Of(value); }

  void Visit(const Node* node) {
    if (!MakesFloats(node)) return;
    for (const Value* output : node->outputs()) known_.insert(output);
  }

  // Of aten::to.
  bool NamesFloats(const Node* cast) const {
    if (cast->hasNamedInput("other")) return Has(cast->namedInput("other"));
    return cast->hasNamedInput("dtype") && IsFloatType(cast->namedInput("dtype"));
  }

 private:
  bool MakesFloats(const Node* node) const {
    const auto inputs = node->inputs();
    if (Is(node, {"aten::to"})) return NamesFloats(node);
    if (Is(node, {kOnGrid, kOnOwnGrid})) return true;
    if (Is(node, {"aten::linear", "aten::conv1d", "aten::conv2d"})) return Has(inputs[1]);
    if (Is(node, {"aten::softmax", "aten::mean"}) && !inputs.back()->mustBeNone()) return IsFloatType(inputs.back());
    if (Is(node, {"prim::ListConstruct"})) {
      return !inputs.empty() && node->output()->uses().size() == 1 &&
             std::all_of(inputs.begin(), inputs.end(), [&](const Value* item) { return Has(item); });
    }
    if (Is(node, {"aten::add", "aten::sub", "aten::mul", "aten::div", "aten::pow"})) {
      const auto keeps_floats = [&](const Value* operand) { return Has(operand) || NumberConstant(operand); };
      return inputs.size() > 1 && (Has(inputs[0]) || Has(inputs[1])) && keeps_floats(inputs[0]) &&
             keeps_floats(inputs[1]);
    }
    const bool keeps_type =
        MatchActivation(node) ||
        Is(node, {"aten::embedding", "aten::layer_norm", "aten::rms_norm", "aten::scaled_dot_product_attention",
                  "aten::matmul",    "aten::softmax",    "aten::mean",     "aten::rsqrt",
                  "aten::neg",       "aten::cos",        "aten::sin",      "aten::cat",
                  "aten::alias",     "aten::contiguous", "aten::reshape",  "aten::transpose",
                  "aten::permute",   "aten::unsqueeze",  "aten::slice",    "aten::select",
                  "aten::narrow"});
    return keeps_type && Has(inputs[0]);
  }

  std::unordered_set<const Value*> known_;
};

bool ChangesOnlyType(const Node* cast) {
  for (const char* name : {"device", "layout", "pin_memory", "memory_format"}) {
    if (cast->hasNamedInput(name) && !cast->namedInput(name)->mustBeNone()) return false;
  }
  return cast->hasNamedInput("copy") && IsConstant(cast->namedInput("copy"), false);
}

}  // namespace

void DropIdleCasts(const GraphPtr& graph) {
  if (!NodesOf(graph, {"prim::Enter"}).empty()) return;  // autocast may change any type
  KnownFloats floats;
  std::vector<Node*> idle;
  ForEachNode(graph->block(), [&](Node* node) {
    floats.Visit(node);
    const bool is_cast = Is(node, {"aten::to"}) && floats.NamesFloats(node) && ChangesOnlyType(node);
    if (is_cast && floats.Has(node->input(0))) idle.push_back(node);
  });
  for (Node* cast : idle) {
    cast->output()->replaceAllUsesWith(cast->input(0));
    cast->destroy();
  }
}

}  // namespace torchrun
