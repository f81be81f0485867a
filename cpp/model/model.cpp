#include "model/model.h"

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/passes/constant_propagation.h>
#include <torch/csrc/jit/passes/inliner.h>
#include <torch/csrc/jit/serialization/import_read.h>

#include <set>

#include "common/model_file.h"
#include "common/text.h"
#include "model/adapt.h"
#include "model/device.h"
#include "model/graph_walk.h"
#include "model/load.h"

namespace torchrun {
namespace {

using torch::jit::Node;
using torch::jit::Value;

torch::jit::Function* FindMethod(const torch::jit::Module& module, const Settings& settings) {
  if (const auto method = module.find_method(settings.method)) return &method->function();
  std::vector<std::string> names;
  for (const auto& method : module.get_methods()) names.push_back(method.name());
  throw BadInput(
      ModelName(settings) + " has no method '" + settings.method + "'.",
      names.empty() ? "It has none at all: export it again." : "Give --method one of: " + Join(names, ", ") + ".");
}

std::optional<Stack> ReadTracedArguments(const Settings& settings) try {
  if (settings.model.empty()) return std::nullopt;
  caffe2::serialize::PyTorchStreamReader reader(settings.model);
  if (!reader.hasRecord("traced_inputs.pkl")) return std::nullopt;
  const auto methods = torch::jit::readArchiveAndTensors("traced_inputs", "", "", std::nullopt, std::nullopt,
                                                         c10::Device(at::kCPU), reader)
                           .toGenericDict();
  const auto found = methods.find(settings.method);
  if (found == methods.end()) return std::nullopt;
  return found->value().toListRef().vec();
} catch (const std::exception&) {
  return std::nullopt;  // the model still runs; the user is asked for --input
}

// Whether the node's output can be its input's memory, or can hold it.
bool MayPassOn(const Node* node, size_t input) {
  const c10::FunctionSchema* schema = node->maybeSchema();
  if (!schema || schema->is_vararg()) return node->kind().is_prim();
  return input < schema->arguments().size() && schema->arguments()[input].alias_info();
}

// The values that `start` flows into, through the nodes that `follows` accepts and through branches and loops.
template <typename Follows>
std::set<const Value*> Reachable(const Value* start, const Follows& follows) {
  std::set<const Value*> reached;
  for (std::vector<const Value*> pending{start}; !pending.empty();) {
    const Value* value = pending.back();
    pending.pop_back();
    const c10::TypePtr& type = value->type();
    const bool is_plain = type->isSubtypeOf(*c10::NumberType::get()) || type->kind() == c10::TypeKind::BoolType;
    if (is_plain || !reached.insert(value).second) continue;
    for (const torch::jit::Use& use : value->uses()) {
      const Node* node = use.user;
      const Node* outer = node->kind() == c10::prim::Return ? node->owningBlock()->owningNode() : nullptr;
      if (outer && outer->kind() == c10::prim::If) {
        pending.push_back(outer->output(use.offset));
      } else if (const Node* loop = outer ? outer : node; loop->kind() == c10::prim::Loop) {
        const size_t carried = use.offset - (outer ? 1 : 2);
        if (carried >= loop->outputs().size()) continue;
        pending.push_back(loop->output(carried));
        pending.push_back(loop->blocks()[0]->inputs()[carried + 1]);
      } else if (follows(node, use.offset)) {
        pending.insert(pending.end(), node->outputs().begin(), node->outputs().end());
      }
    }
  }
  return reached;
}

bool IsWritten(const Value* start) {
  for (const Value* value : Reachable(start, MayPassOn)) {
    for (const torch::jit::Use& use : value->uses()) {
      if (use.user->kind() == c10::prim::SetAttr && use.offset == 0) return true;
      const c10::FunctionSchema* schema = use.user->maybeSchema();
      if (!schema || use.offset >= schema->arguments().size()) continue;
      const c10::AliasInfo* alias = schema->arguments()[use.offset].alias_info();
      if (alias && alias->isWrite()) return true;
    }
  }
  return false;
}

std::optional<c10::IValue> AttributeOrConstant(const Value* value, const torch::jit::Module& module) {
  const Node* node = value->node();
  if (node->kind() == c10::prim::Param && value->type() == module.type()) return module._ivalue();
  if (node->kind() != c10::prim::GetAttr) return torch::jit::toIValue(value);
  const auto owner = AttributeOrConstant(node->input(), module);
  if (!owner || !owner->isObject()) return std::nullopt;
  return owner->toObjectRef().getAttr(node->s(c10::attr::name));
}

std::optional<int64_t> FindVocabulary(const Value* argument, const torch::jit::Module& module) {
  std::optional<int64_t> rows;
  for (const Value* value : Reachable(argument, MayPassOn)) {
    for (const torch::jit::Use& use : value->uses()) {
      const c10::Symbol kind = use.user->kind();
      if (use.offset != 1 || (kind != c10::aten::embedding && kind != c10::aten::embedding_bag)) continue;
      const auto table = AttributeOrConstant(use.user->input(0), module);
      if (table && table->isTensor() && table->toTensor().dim() > 0)
        rows = std::min(table->toTensor().size(0), rows.value_or(INT64_MAX));
    }
  }
  return rows;
}

// Drops the code for training, which updates statistics and would look like state.
void AssumeEvaluation(torch::jit::Graph& graph, const torch::jit::Module& module) {
  std::vector<Node*> flags;
  ForEachNode(graph.block(), [&](Node* node) {
    if (node->kind() == c10::prim::GetAttr && node->output()->type()->kind() == c10::TypeKind::BoolType)
      flags.push_back(node);
  });
  for (Node* flag : flags) {
    const auto value = AttributeOrConstant(flag->output(), module);
    if (!value || flag->s(c10::attr::name) != "training") continue;
    const torch::jit::WithInsertPoint guard(flag);
    flag->output()->replaceAllUsesWith(graph.insertConstant(*value));
  }
}

}  // namespace

Model::Model(const Settings& settings)
    : settings_(settings),
      name_(ModelName(settings)),
      file_(settings.model.empty() ? nullptr : std::make_unique<HeldFile>(settings.model)),
      module_(LoadModule(settings)),
      function_(FindMethod(module_, settings)),
      traced_arguments_(ReadTracedArguments(settings)) {
  if (!settings.device.empty()) {
    // A script means the devices that it names. A trace only recorded where it was made.
    if (traced_arguments_) MoveCodeTo(kBackendDevice, module_);
  } else if (MoveCodeTo(at::kCPU, module_)) {
    warnings_.push_back({"saved_for_gpu", "The model's code names a GPU. It runs on the CPU instead."});
  }
  if (traced_arguments_ && LeaveTracedTrainingMode(module_)) {
    warnings_.push_back({"traced_in_training",
                         "The model was traced in training mode. Its dropout and batch norms run as after eval()."});
  }
  if (module_.hasattr("training")) module_.eval();  // a frozen module has no such flag
  Inspect();
}

void Model::Inspect() {
  auto inlined = torch::jit::toGraphFunction(*function_).graph()->copy();
  torch::jit::Inline(*inlined);
  AssumeEvaluation(*inlined, module_);
  torch::jit::ConstantPropagationImmutableTypes(inlined);
  const auto inputs = inlined->inputs();
  keeps_state_ = IsWritten(inputs[0]);
  writes_arguments_ = std::any_of(inputs.begin() + 1, inputs.end(), IsWritten);
  for (const Value* argument : inputs.slice(1)) vocabularies_.push_back(FindVocabulary(argument, module_));
}

void Model::ReleaseWeights() {
  if (!file_ || !file_->IsUnchanged()) return;
  is_released_ = true;
  for (const torch::jit::Module& part : module_.modules()) {
    for (size_t slot = 0; slot < part._ivalue()->slots().size(); ++slot) {
      if (!part._ivalue()->getSlot(slot).isModule()) part._ivalue()->setSlot(slot, {});
    }
  }
}

bool Model::CanBeCalled() const {
  const std::lock_guard<std::mutex> lock(reloading_);
  return !is_released_ || reloaded_ || file_->IsUnchanged();
}

c10::IValue Model::Call(const Stack& arguments) const {
  if (!is_released_) return (*function_)(StackFor(arguments));
  if (const std::lock_guard<std::mutex> lock(reloading_); !reloaded_) {
    Settings again = settings_;
    again.model = file_->path();
    again.libraries.clear();
    reloaded_ = std::make_unique<Model>(again);
  }
  return reloaded_->Call(arguments);
}

std::string Model::Signature() const {
  std::vector<std::string> arguments;
  for (size_t i = 1; i < schema().arguments().size(); ++i) {
    const c10::Argument& argument = schema().arguments()[i];
    arguments.push_back(argument.name() + ": " + argument.type()->annotation_str() +
                        (argument.default_value() ? " = " + DescribeArguments({*argument.default_value()})[0] : ""));
  }
  return method() + "(" + Join(arguments, ", ") + ")";
}

Stack Model::StackFor(const Stack& arguments) const {
  Stack stack;
  stack.reserve(arguments.size() + 8);
  stack.emplace_back(module_._ivalue());
  for (const c10::IValue& argument : arguments) {
    const auto clone = [](const at::Tensor& tensor) { return tensor.clone(); };
    stack.push_back(keeps_state_ || writes_arguments_ ? MapTensors(argument, clone) : argument);
  }
  return stack;
}

}  // namespace torchrun
