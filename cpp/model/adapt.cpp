#include "model/adapt.h"

#include "common/text.h"
#include "model/graph_walk.h"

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
          const torch::jit::WithInsertPoint guard(node);
          node->replaceInput(i, graph->insertConstant(*constant));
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

std::optional<c10::IValue> FalseForTraining(const torch::jit::Node* node, size_t input) {
  const c10::FunctionSchema* schema = node->maybeSchema();
  if (!schema || input >= schema->arguments().size() || node->input(input)->type()->kind() != c10::TypeKind::BoolType)
    return std::nullopt;
  const std::string& name = schema->arguments()[input].name();
  if ((name != "train" && name != "training") || torch::jit::constant_as<bool>(node->input(input)) != true)
    return std::nullopt;
  // Without running statistics, a batch norm uses the batch's own in evaluation too.
  if (node->kind() == c10::aten::batch_norm && node->input(3)->mustBeNone()) return std::nullopt;
  return false;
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
    if (part.hasattr("training") && part.is_training()) changed |= ReplaceInputs(part, FalseForTraining);
  }
  return changed;
}

}  // namespace torchrun
