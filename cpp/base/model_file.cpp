#include "base/model_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/plan_header.h"
#include "base/text.h"

namespace torchrun {
namespace {

constexpr char kHowToExport[] =
    "Export the model in Python: torch.export.save(torch.export.export(model.eval(), (example,)), \"model.pt2\")";
constexpr char kExportAgain[] = "Export the model again, with PyTorch 2.9 or later.";

Error NotAModel(const std::string& path, const std::string& kind, const std::string& next_step = kHowToExport) {
  return BadInput(path + " is " + kind + ".", next_step, code::kNotAModel);
}

}  // namespace

void CheckModelFile(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || (S_ISREG(status.st_mode) && !std::ifstream(path))) {
    throw BadInput("Cannot read " + path + ": " + std::strerror(errno) + ".", "Check the path.");
  }
  if (!S_ISREG(status.st_mode)) throw NotAModel(path, "a folder or a device, not a model file");
  if (status.st_size == 0) throw BadInput(path + " is empty.", "Copy or download it again.", code::kDamagedModel);
  std::string head(512, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), head.size());
  const auto has = [&](size_t at, std::string_view mark) { return head.compare(at, mark.size(), mark) == 0; };
  if (has(0, "PK") || PeekAtPlan(path)) return;
  if (has(0, "version https://git-lfs"))
    throw NotAModel(path, "a Git LFS pointer, not the model itself", "Fetch it with `git lfs pull`.");
  if (has(0, "\x1f\x8b")) throw NotAModel(path, "compressed with gzip", "Unpack it first.");
  if (has(257, "ustar")) throw NotAModel(path, "a tar archive", "Unpack it first.");
  if (has(4, "PTMF"))
    throw NotAModel(path, "a flatbuffer for PyTorch Mobile", "Save the same module with torch.jit.save.");
  if (has(0,
          "\x7f"
          "ELF")) {
    throw NotAModel(path, "a library, as torch._inductor.aot_compile writes, or a program",
                    "Package a model with torch._inductor.aoti_compile_and_package. Operators go to --load-library.");
  }
  const char* kind = has(4, "ET")          ? "an ExecuTorch program"
                     : has(0, "GGUF")      ? "GGUF weights"
                     : has(0, "\x93NUMPY") ? "a NumPy array"
                     : has(8, "{\"")       ? "safetensors weights"
                     : has(0, "\x80")      ? "a checkpoint or a Python pickle"
                     : has(0, "\x08")      ? "an ONNX model"
                                           : "a file of an unknown kind";
  throw NotAModel(path, kind + std::string(", not TorchScript or an exported model"));
}

Error ExplainOtherArchive(const std::string& path, const std::vector<std::string>& members) {
  const auto has = [&](const char* name) {
    return std::any_of(members.begin(), members.end(),
                       [&](const std::string& member) { return StartsWith(member, name); });
  };
  const auto old = [&](const char* kind) {
    return BadInput(path + " is " + kind + ".", kExportAgain, code::kUnsupportedModel);
  };
  if (has("serialized_exported_program")) return old("in the layout that torch.export wrote up to PyTorch 2.7");
  if (has("data/weights/model.pt")) return old("in the layout that torch.export wrote in PyTorch 2.8");
  if (has("model.json")) return old("TorchScript from PyTorch 1.1 or 1.2, which no libtorch of today reads");
  if (has("data/executorch/")) return NotAModel(path, "a .pt2 archive that holds only an ExecuTorch program");
  if (has("archive_format"))
    return NotAModel(path, "a .pt2 archive that holds no program, as a save that failed leaves");
  if (has(".data/extern_modules")) return NotAModel(path, "from torch.package, and holds Python code");
  if (has("data.pkl"))
    return NotAModel(path, "a checkpoint from torch.save: it has weights, but no code that runs without Python");
  return NotAModel(path, "a zip archive, but not TorchScript or an exported model");
}

Error UnknownMethod(const std::string& model, const std::string& name, const std::vector<std::string>& names) {
  return BadInput(
      model + " has no method '" + name + "'.",
      names.empty() ? "It has none at all: export it again." : "Give --method one of: " + Join(names, ", ") + ".",
      code::kUnknownMethod);
}

bool IsOfNewerPyTorch(const std::string& message) {
  return Contains(message, "maximum supported version") || Contains(message, "kMaxSupportedFileFormatVersion");
}

std::string Condense(const std::string& message) {
  if (std::string refusal = LeftOutIn(message); !refusal.empty()) return refusal;
  std::vector<std::string> kept;
  for (const std::string& line : Split(message.substr(0, message.find("Exception raised from")), '\n')) {
    // The interpreter prints the model's stack first, and the cause last, as Python does.
    const std::string word = Split(line, ' ')[0];
    const bool is_cause = EndsWith(word, "Error:") || EndsWith(word, "Exception:");
    if (is_cause) kept.clear();
    const std::string text = Trim(is_cause ? line.substr(word.size()) : line);
    if (!text.empty() && kept.size() < 2) kept.push_back(text.substr(0, 300));
  }
  return Join(kept, " ");
}

}  // namespace torchrun
