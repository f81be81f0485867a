// What each kind of model file gives. Another kind is one file, and one row of the table in load.cpp.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include <map>

#include "base/error.h"
#include "lowering/model/archive.h"

namespace torchrun {

// The arguments that a method was traced or exported with.
struct Example {
  torch::jit::Stack arguments;
  bool has_values = false;       // or else its tensors have only shapes and types
  bool has_lost_values = false;  // the format keeps them, and they cannot be read
};

struct Loaded {
  torch::jit::Module module;
  std::map<std::string, Example> examples = {};
  std::vector<Warning> warnings = {};
  const char* format = "torchscript";
  std::string saved_by = {};  // PyTorch's version, where the file says
  uint32_t checksum = 0;      // of all that its file held
};

struct LoadRequest {
  const Archive& archive;
  c10::Device device;
  std::optional<std::string> mode;  // the option
};

// Such a module has nothing to rewrite, and its state is out of reach. The attribute says whether it has any.
constexpr char kMachineCodeMark[] = "torchrun_machine_code";
inline bool IsMachineCode(const torch::jit::Module& module) { return module.hasattr(kMachineCodeMark); }

bool IsTorchScript(const Archive& archive);
Loaded LoadTorchScript(const LoadRequest& request);

bool IsExported(const Archive& archive);
Loaded LoadExported(const LoadRequest& request);

bool IsAotInductor(const Archive& archive);
Loaded LoadAotInductor(const LoadRequest& request);

// For those that make their own module.
torch::jit::Module EmptyModule();
// The graph's first input is the module, and `parameters` are the others.
void AddMethod(torch::jit::Module& module, const std::string& name, const std::shared_ptr<torch::jit::Graph>& graph,
               std::vector<c10::Argument> parameters);
// A .pt2 archive may hold several programs. A lone one, or the one named "model", is `forward`.
inline std::string MethodOfProgram(const std::string& name, size_t programs) {
  return programs == 1 || name == "model" ? "forward" : name;
}
Warning SavedForGpu();

}  // namespace torchrun
