// What torch.jit.save writes.
#include <ATen/Config.h>
#include <ATen/Context.h>
#include <torch/csrc/jit/serialization/import.h>
#include <torch/csrc/jit/serialization/import_read.h>
#include <torch/version.h>

#include "base/model_file.h"
#include "lowering/model/adapt.h"
#include "lowering/model/follow_release.h"
#include "lowering/model/format.h"
#include "lowering/model/newer_operators.h"
#include "lowering/model/training.h"

namespace torchrun {
namespace {

std::map<std::string, Example> ReadTracedArguments(const Archive& archive) try {
  std::map<std::string, Example> examples;
  if (!archive.Has("traced_inputs.pkl")) return examples;
  caffe2::serialize::PyTorchStreamReader reader(archive.Adapter());
  const auto methods = torch::jit::readArchiveAndTensors("traced_inputs", "", "", std::nullopt, std::nullopt,
                                                         c10::Device(at::kCPU), reader);
  for (const auto& method : methods.toGenericDict())
    examples[method.key().toStringRef()] = {method.value().toListRef().vec()};
  return examples;
} catch (const std::exception&) {
  return {};  // the model still runs; the user is asked for --input
}

std::string WordAfter(const std::string& text, const std::string& marker) {
  const size_t at = text.find(marker);
  if (at == text.npos) return "";
  const size_t start = at + marker.size();
  std::string word = text.substr(start, text.find_first_of(" \n('", start) - start);
  while (EndsWith(word, ".") || EndsWith(word, ":")) word.pop_back();
  return word;
}

bool CodeHasAny(const Archive& archive, std::initializer_list<const char*> signs) {
  for (const std::string& name : archive.NamesLike("code/", ".py")) {
    const std::string source = archive.ReadText(name);
    if (std::any_of(signs.begin(), signs.end(), [&](const char* sign) { return Contains(source, sign); })) return true;
  }
  return false;
}

bool WasOptimisedForInference(const Archive& archive) {
  return CodeHasAny(archive, {"prim.mkldnn_", "prim.MKLDNN", "prim.ConstantMKLDNNTensor", "prim.BroadcastMKLDNN"});
}

// Before 2.7, on ACL, oneDNN's dynamic layers are wrong for every shape but the first that they see (pytorch#145216).
// Weights are packed for an engine as they are loaded.
void AvoidFaultyQuantisedEngine(const Archive& archive) {
  constexpr bool kIsFaulty = AT_MKLDNN_ACL_ENABLED() && TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 7;
  at::Context& context = at::globalContext();
  if (!kIsFaulty || context.qEngine() != at::QEngine::ONEDNN) return;
  const auto& engines = context.supportedQEngines();
  if (std::count(engines.begin(), engines.end(), at::QEngine::QNNPACK) &&
      CodeHasAny(archive, {"quantized.linear_dynamic", "quantized.linear_relu_dynamic", "quantized_lstm",
                           "quantized_gru", "quantized_rnn"}))
    context.setQEngine(at::QEngine::QNNPACK);
}

Error ExplainLoadFailure(const Archive& archive, const std::string& message) {
  const std::string& path = archive.path();
  if (WasOptimisedForInference(archive)) {
    return BadInput(path + " was saved after torch.jit.optimize_for_inference, and PyTorch cannot load what that made.",
                    "Save the model from before that step. The runner does the same work.", code::kUnsupportedModel);
  }
  if (Contains(message, "Unknown qengine") || Contains(message, "NoQEngine")) {
    return BadInput(path + " is quantised, and this SDK's libtorch has no engine for that.",
                    "Make an SDK without --no-mkldnn, or run the float model with --precision int8.",
                    code::kUnsupportedModel);
  }
  if (const std::string name = WordAfter(message, "Unknown builtin op: "); !name.empty())
    return UnknownOperator(path, name);
  if (const std::string name = WordAfter(message, "Unknown type name '__torch__.torch.classes."); !name.empty())
    return UnknownOperator(path, name);
  if (Contains(message, "PytorchStreamReader")) return Damaged(path, Condense(message));
  // libtorch lists the forms that it has, and none takes what the file passes.
  if (const size_t at = message.find("::");
      at != message.npos &&
      (Contains(message, "Arguments for call are not valid") || Contains(message, "Expected at most"))) {
    const size_t start = message.find_last_of(" \n", at) + 1;
    const std::string name = message.substr(start, message.find_first_of("(.", at) - start);
    if (!StartsWith(name, "aten::") && !StartsWith(name, "prim::") && !StartsWith(name, "quantized::")) {
      return BadInput(path + " calls " + name + " with other arguments than its library takes.",
                      "Load the library of the release that saved the model.", code::kBadLibrary);
    }
    return OfNewerPyTorch(path + " calls " + name + " with arguments that PyTorch " TORCH_VERSION " does not have.");
  }
  return BadInput("PyTorch " TORCH_VERSION " cannot load " + path + ": " + Condense(message),
                  "Its checksums are right. If torch.jit.load reads it in Python, make an SDK of that release with "
                  "`torchpkg build --torch VERSION`. If not, save it again.",
                  code::kUnsupportedModel);
}

torch::jit::Module Read(const Archive& archive, c10::Device device) try {
  AvoidFaultyQuantisedEngine(archive);
  return torch::jit::load(archive.Adapter(), device);
} catch (const std::exception& error) {
  if (IsOutOfMemory(error) || IsOfNewerPyTorch(error.what())) throw;
  throw ExplainLoadFailure(archive, error.what());
}

}  // namespace

bool IsTorchScript(const Archive& archive) { return archive.Has("constants.pkl"); }

Loaded LoadTorchScript(const LoadRequest& request) {
  const c10::Device device = request.device;
  Loaded loaded{Read(request.archive, device), ReadTracedArguments(request.archive)};
  const bool is_traced = !loaded.examples.empty();
  // On a backend, a script means the devices that it names. A trace only recorded where it was made.
  if ((device.is_cpu() || is_traced) && MoveCodeTo(device, loaded.module) && device.is_cpu())
    loaded.warnings.push_back(SavedForGpu());
  SettleTorchScriptMode(loaded, request, is_traced);
  FollowAnyRelease(loaded);
  return loaded;
}

}  // namespace torchrun
