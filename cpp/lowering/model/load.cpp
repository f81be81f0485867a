#include "lowering/model/load.h"

#include <ATen/ops/empty.h>
#include <torch/csrc/jit/ir/ir.h>
#include <torch/version.h>

#include <cmath>
#include <filesystem>

#include "base/input_spec.h"
#include "base/model_file.h"
#include "base/text.h"
#include "lowering/model/adapt.h"
#include "lowering/model/convert.h"
#include "lowering/model/device.h"
#include "lowering/model/exported/own_operators.h"
#include "lowering/model/newer_operators.h"
#include "lowering/model/operator_library.h"
#include "lowering/model/widen.h"

namespace torchrun {
namespace {

constexpr size_t kMostScriptBytes = 1 << 20;

struct FileFormat {
  const char* name;
  bool (*recognises)(const Archive&);
  Loaded (*load)(const LoadRequest&);
};

// A .pt2 archive may hold a program both ways, and its graph runs on any CPU.
constexpr FileFormat kFormats[] = {{"torchscript", IsTorchScript, LoadTorchScript},
                                   {"export", IsExported, LoadExported},
                                   {"aotinductor", IsAotInductor, LoadAotInductor}};

Loaded LoadChecked(const FileFormat& format, const LoadRequest& request) {
  std::future<uint32_t> checksum = request.archive.Check();
  std::optional<Loaded> loaded;
  try {
    loaded = format.load(request);
  } catch (const std::exception&) {
    checksum.get();  // damage would be the real cause
    throw;
  }
  loaded->checksum = checksum.get();
  loaded->format = format.name;
  return std::move(*loaded);
}

Loaded FromFile(const Settings& settings, c10::Device device) try {
  const std::string& path = settings.model;
  const auto file = std::make_shared<const HeldFile>(path);
  const auto stamp = file->Stamp();
  const Archive archive(path, file);
  for (const FileFormat& format : kFormats) {
    if (!format.recognises(archive)) continue;
    Loaded loaded = LoadChecked(format, {archive, device, settings.mode});
    if (file->Stamp() != stamp && Archive(path, file).Check().get() != loaded.checksum) {
      throw BadInput(path + " was written over while it was being read.",
                     "Open it again. Put a new version in place by renaming it.", code::kDamagedModel);
    }
    return loaded;
  }
  throw ExplainOtherArchive(path, archive.NamesLike("", ""));
} catch (const c10::Error& error) {
  const std::string& path = settings.model;
  if (IsOutOfMemory(error)) throw;
  if (IsOfNewerPyTorch(error.what()))
    throw OfNewerPyTorch(path + " was saved by a newer PyTorch than this SDK's " TORCH_VERSION ".");
  throw BadInput("PyTorch " TORCH_VERSION " cannot load " + path + ": " + Condense(error.what()), "Export it again.",
                 code::kUnsupportedModel);
}

// Widening changes the answers, so it waits to be asked for.
Loaded WithHalvesSettled(Loaded loaded, const Settings& settings) {
  const std::optional<at::ScalarType> half = settings.device.empty() ? HalfTypeOfWeights(loaded.module) : std::nullopt;
  if (half && settings.names_precision) {
    WidenHalves(loaded);
  } else if (half && settings.optimize == "auto") {
    loaded.warnings.push_back(
        {"half_weights", "Plain libtorch runs the layers whose weights are " + NameOf(*half) +
                             ". Name a --precision, such as fp32 or int8, to give them to the kernels."});
  }
  return loaded;
}

// Scaled as a layer's are, so that a chain of them neither overflows nor sinks into slow denormal numbers.
at::Tensor RandomWeight(const Shape& shape) {
  CheckedBytes(shape, sizeof(float));
  at::Tensor weight = at::empty(shape);
  const double inputs = shape.empty() || weight.numel() == 0 ? 1 : static_cast<double>(weight.numel()) / shape[0];
  uint32_t state = 1;
  std::generate_n(weight.data_ptr<float>(), weight.numel(), [&, bound = std::sqrt(3 / inputs)] {
    state = state * 1664525 + 1013904223;
    return static_cast<float>(bound * (state * 0x1p-31 - 1));
  });
  return weight;
}

torch::jit::Module FromScript(const Settings& settings, c10::Device device) {
  std::error_code unreadable;
  const bool fits = std::filesystem::file_size(settings.script, unreadable) <= kMostScriptBytes;
  auto source = fits ? ReadText(settings.script) : std::nullopt;
  if (!source) throw BadInput("Cannot read the script " + settings.script + ".", "Name a text file of up to 1 MiB.");
  source->erase(std::remove(source->begin(), source->end(), '\r'), source->end());
  torch::jit::Module module = EmptyModule();
  for (const std::string& weight : settings.weights) {
    const std::vector<std::string> parts = Split(weight, '=');
    const TensorSpec spec = ParseTensorSpec(parts.back());
    if (parts.size() != 2 || !spec.file.empty() || !spec.dtype.empty())
      throw BadInput("--weight cannot be '" + weight + "'.", "Give a name and a shape, such as w=512x512.");
    module.register_buffer(parts[0], RandomWeight(spec.shape).to(device));
  }
  try {
    module.define(*source + "\n");
  } catch (const std::exception& error) {
    throw BadInput(settings.script + " is not TorchScript: " + Condense(error.what()),
                   "Write methods such as `def forward(self, x):`, in UTF-8, with operators as torch.NAME.");
  }
  return module;
}

torch::jit::Module FromOperator(const std::string& qualified) {
  const size_t dot = qualified.find('.');
  const c10::OperatorName name(qualified.substr(0, dot), dot == qualified.npos ? "" : qualified.substr(dot + 1));
  const auto found = c10::Dispatcher::singleton().findSchema(name);
  if (!found) {
    throw BadInput("There is no operator " + qualified + ".",
                   "Write it as NAMESPACE::NAME or NAMESPACE::NAME.OVERLOAD, and pass its library with --load-library.",
                   code::kUnknownOperator);
  }
  torch::jit::Module module = EmptyModule();
  const auto graph = std::make_shared<torch::jit::Graph>();
  graph->addInput("self")->setType(module.type());
  std::vector<c10::Argument> parameters;
  std::vector<torch::jit::NamedValue> positional, by_keyword;
  for (const c10::Argument& argument : found->schema().arguments()) {
    const std::string label = argument.name() == "self" ? "input" : argument.name();
    torch::jit::Value* value = graph->addInput()->setType(argument.type());
    argument.kwarg_only() ? by_keyword.emplace_back(argument.name(), value) : positional.emplace_back(value);
    parameters.emplace_back(label, argument.type(), std::nullopt, argument.default_value());
  }
  graph->registerOutput(graph->insert(c10::Symbol::fromQualString(name.name), positional, by_keyword));
  AddMethod(module, "forward", graph, std::move(parameters));
  return module;
}

}  // namespace

std::string ModelName(const Settings& settings) {
  return settings.carried_by.empty() ? settings.model + settings.script + settings.operator_name : settings.carried_by;
}

void RegisterAllOperators(const Settings& settings) {
  for (const std::string& library : settings.libraries) LoadOperatorLibrary(library);
  RegisterSubstitutes();
  exported::RegisterOwnOperators();
}

torch::jit::Module EmptyModule() {
  torch::jit::Module module("__torch__.Model");
  module.register_attribute("training", c10::BoolType::get(), false);
  return module;
}

void AddMethod(torch::jit::Module& module, const std::string& name, const GraphPtr& graph,
               std::vector<c10::Argument> parameters) {
  parameters.emplace(parameters.begin(), "self", module.type());
  torch::jit::Function* function =
      module._ivalue()->compilation_unit()->create_function(c10::QualifiedName(*module.type()->name(), name), graph);
  function->setSchema({name, "", std::move(parameters), {c10::Argument("", graph->outputs()[0]->type())}});
  module.type()->addMethod(function);
}

Warning SavedForGpu() { return {"saved_for_gpu", "The model's code names a GPU. It runs on the CPU instead."}; }

Loaded Load(const Settings& settings) {
  const bool has_file = settings.script.empty() && settings.operator_name.empty();
  if (has_file) CheckModelFile(settings.model);
  const c10::Device device = settings.device.empty() ? c10::Device(at::kCPU) : kBackendDevice;
  RegisterAllOperators(settings);
  if (has_file) return WithHalvesSettled(FromFile(settings, device), settings);
  Loaded loaded{settings.script.empty() ? FromOperator(settings.operator_name) : FromScript(settings, device)};
  if (device.is_cpu() && MoveCodeTo(device, loaded.module)) loaded.warnings.push_back(SavedForGpu());
  return loaded;
}

}  // namespace torchrun
