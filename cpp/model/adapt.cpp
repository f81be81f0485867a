#include "model/adapt.h"

#include <torch/csrc/jit/passes/constant_propagation.h>
#include <torch/csrc/jit/passes/inliner.h>

#include "common/text.h"
#include "model/aliases.h"

namespace torchrun {
namespace {

// `replacement` gives the constant that takes the place of a node's input, if any.
template <typename Replacement>
bool ReplaceInputs(const torch::jit::Module& module, const Replacement& replacement) {
  bool changed = false;
  for (const torch::jit::Method& method : module.get_methods()) {
    if (!method.function().isGraphFunction()) continue;
    const auto graph = method.graph();
    ForEachNode(graph->block(), [&](torch::jit::Node* node) {
      for (size_t i = 0; i < node->inputs().size(); ++i) {
        if (const std::optional<c10::IValue> constant = replacement(node, i)) {
          node->replaceInput(i, ConstantBefore(node, *constant));
          changed = true;
        }
      }
    });
  }
  return changed;
}

std::optional<c10::IValue> OtherDevice(c10::Device device, const torch::jit::Node* node, size_t input) {
  const bool names_device = node->kind() == c10::aten::device;
  if (!names_device && node->input(input)->type()->kind() != c10::TypeKind::DeviceObjType) return std::nullopt;
  const auto given = torch::jit::toIValue(node->input(input));
  if (given && given->isDevice() && given->toDevice().type() != device.type() && !given->toDevice().is_meta())
    return device;
  const std::string kind = c10::DeviceTypeName(device.type(), /*lower_case=*/true);
  if (given && given->isString() && given->toStringRef() != "meta" && !StartsWith(given->toStringRef(), kind))
    return device.str();
  return std::nullopt;
}

std::optional<c10::IValue> AsInEvaluation(const Node* node, size_t input) {
  const c10::FunctionSchema* schema = node->maybeSchema();
  const auto given = torch::jit::toIValue(node->input(input));
  if (!schema || input >= schema->arguments().size() || !given) return std::nullopt;
  const std::string& name = schema->arguments()[input].name();
  if (name == "dropout_p" && given->isDouble() && given->toDouble() > 0) return 0.0;
  if ((name != "train" && name != "training" && name != "use_input_stats") || !given->isBool() || !given->toBool())
    return std::nullopt;
  // Without running statistics, a norm uses the input's own in evaluation too.
  if (node->hasNamedInput("running_mean") && node->namedInput("running_mean")->mustBeNone()) return std::nullopt;
  return false;
}

// What only ran because of training: a batch norm's count of calls, and stochastic depth's bernoulli_(p).div_(p).
bool DropTrainingSteps(const GraphPtr& graph) {
  bool changed = false;
  for (Node* node : NodesOf(graph, {"aten::add_", "aten::bernoulli_"})) {
    const Node* source = node->input(0)->node();
    const auto& uses = node->output()->uses();
    if (node->kind() == c10::aten::add_) {
      if (source->kind() != c10::prim::GetAttr || source->s(c10::attr::name) != "num_batches_tracked" || !uses.empty())
        continue;
    } else {
      if (uses.size() != 1 || !Is(uses[0].user, {"aten::div_", "aten::div"}) || uses[0].offset != 0) continue;
      const torch::jit::WithInsertPoint guard(node);
      node->output()->replaceAllUsesWith(graph->insert(c10::aten::fill_, {node->input(0), node->input(1)}));
    }
    node->destroy();
    changed = true;
  }
  return changed;
}

// Calling eval() on a trace clears its flags, and not its code. PyTorch's own modules train only because of the flag.
bool WasTracedInTraining(const torch::jit::Module& part) {
  const std::string type = part.type()->name()->qualifiedName();
  return (part.hasattr("training") && part.is_training()) || StartsWith(type, "__torch__.torch.nn.modules.");
}

}  // namespace

bool MoveCodeTo(c10::Device device, const torch::jit::Module& module) {
  bool changed = false;
  const auto replacement = [&](const torch::jit::Node* node, size_t input) { return OtherDevice(device, node, input); };
  for (const torch::jit::Module& part : module.modules()) changed |= ReplaceInputs(part, replacement);
  return changed;
}

bool LeaveTracedTrainingMode(const torch::jit::Module& module) {
  bool changed = false;
  for (const torch::jit::Module& part : module.modules()) {
    if (!WasTracedInTraining(part)) continue;
    changed |= ReplaceInputs(part, AsInEvaluation);
    for (const torch::jit::Method& method : part.get_methods())
      changed |= method.function().isGraphFunction() && DropTrainingSteps(method.graph());
  }
  return changed;
}

bool IsInTraining(const torch::jit::Module& module, const GraphPtr& graph) {
  if (!module.hasattr("training") || !module.is_training()) return false;
  bool trains = false;
  ForEachNode(graph->block(), [&](const Node* node) {
    if (Is(node, {"aten::dropout", "aten::dropout_"}) && torch::jit::constant_as<double>(node->input(1)) == 0.0) return;
    for (size_t i = 0; i < node->inputs().size(); ++i) trains |= AsInEvaluation(node, i).has_value();
  });
  return trains;
}

std::optional<c10::IValue> AttributeOrConstant(const Value* value, const torch::jit::Module& module) {
  const Node* node = value->node();
  if (node->kind() == c10::prim::Param && value->type() == module.type()) return module._ivalue();
  if (node->kind() != c10::prim::GetAttr) return torch::jit::toIValue(value);
  const auto owner = AttributeOrConstant(node->input(), module);
  if (!owner || !owner->isObject()) return std::nullopt;
  return owner->toObjectRef().getAttr(node->s(c10::attr::name));
}

void LetViewsTakeAnyLayout(const GraphPtr& graph) {
  std::vector<Node*> views;
  const Aliases aliases(graph);
  for (Node* view : NodesOf(graph, {"aten::view", "aten::view_as"})) {
    const bool changes_type = view->input(1)->type()->kind() == c10::TypeKind::IntType;
    if (!aliases.IsWritten(view->input(0)) && !changes_type) views.push_back(view);
  }
  for (Node* view : views)
    Respell(view, view->kind() == c10::aten::view ? "aten::reshape" : "aten::reshape_as", view->inputs());
}

void InlineForEvaluation(GraphPtr graph, const torch::jit::Module& module) {
  torch::jit::Inline(*graph);
  for (Node* flag : NodesOf(graph, {"prim::GetAttr"})) {
    if (flag->s(c10::attr::name) != "training") continue;
    if (const auto value = AttributeOrConstant(flag->output(), module); value && value->isBool())
      flag->output()->replaceAllUsesWith(ConstantBefore(flag, *value));
  }
  torch::jit::ConstantPropagationImmutableTypes(graph);
}

}  // namespace torchrun
