#include "model/model.h"

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/serialization/import_read.h>

#include "common/model_file.h"
#include "common/text.h"
#include "model/adapt.h"
#include "model/aliases.h"
#include "model/device.h"
#include "model/load.h"

namespace torchrun {
namespace {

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

std::optional<int64_t> FindVocabulary(const GraphPtr& graph, const Aliases& aliases, const Value* argument,
                                      const torch::jit::Module& module) {
  std::optional<int64_t> rows;
  for (const Node* lookup : NodesOf(graph, {"aten::embedding", "aten::embedding_bag"})) {
    const auto table = AttributeOrConstant(lookup->input(0), module);
    if (aliases.MayBe(lookup->input(1), argument) && table && table->isTensor() && table->toTensor().dim() > 0)
      rows = std::min(table->toTensor().size(0), rows.value_or(INT64_MAX));
  }
  return rows;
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
  const GraphPtr inlined = torch::jit::toGraphFunction(*function_).graph()->copy();
  InlineForEvaluation(inlined, module_);
  const Aliases aliases(inlined);
  keeps_state_ = aliases.writes_state();
  writes_arguments_ = aliases.writes_arguments();
  for (const Value* argument : inlined->inputs().slice(1))
    vocabularies_.push_back(FindVocabulary(inlined, aliases, argument, module_));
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
