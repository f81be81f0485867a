#include "common/model_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "common/text.h"

namespace torchrun {
namespace {

constexpr char kHowToExport[] = "Export the model in Python: torch.jit.trace(model.eval(), example).save(\"model.pt\")";
constexpr char kCopyAgain[] = "Copy or download it again.";
constexpr int64_t kZipDirectoryBytes = 16 << 20;

// A negative `size` reads that much from the end.
std::string ReadPart(const std::string& path, int64_t size) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const int64_t total = std::max<int64_t>(file.tellg(), 0);
  std::string part(std::min(std::abs(size), total), '\0');
  file.seekg(size < 0 ? total - static_cast<int64_t>(part.size()) : 0).read(part.data(), part.size());
  return part;
}

std::string WordAfter(const std::string& text, const std::string& marker) {
  const size_t at = text.find(marker);
  if (at == text.npos) return "";
  std::string word = Split(Split(text.substr(at + marker.size()), '\n')[0], ' ')[0];
  while (EndsWith(word, ".") || EndsWith(word, "'") || EndsWith(word, ":")) word.pop_back();
  return word;
}

}  // namespace

void CheckModelFile(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || (S_ISREG(status.st_mode) && !std::ifstream(path))) {
    throw BadInput("Cannot read " + path + ": " + std::strerror(errno) + ".", "Check the path.");
  }
  if (!S_ISREG(status.st_mode)) throw BadInput(path + " is a folder or a device, not a model file.", kHowToExport);
  const std::string head = ReadPart(path, 64);
  if (head.empty()) throw BadInput(path + " is empty.", kCopyAgain);
  if (StartsWith(head, "version https://git-lfs")) {
    throw BadInput(path + " is a Git LFS pointer, not the model itself.", "Fetch it with `git lfs pull`.");
  }
  if (StartsWith(head, "PK")) {
    if (Contains(ReadPart(path, -70000), "PK\x05\x06")) return;
    throw BadInput(path + " is cut short: the end of the archive is missing.", kCopyAgain);
  }
  if (StartsWith(head, "\x1f\x8b")) throw BadInput(path + " is compressed with gzip.", "Unpack it first.");
  const char* kind = head.size() > 9 && head.substr(8, 2) == "{\"" ? "safetensors weights"
                     : head[0] == '\x80'                           ? "a checkpoint or a Python pickle"
                     : head[0] == '\x08'                           ? "an ONNX model"
                                                                   : "a file of an unknown kind";
  throw BadInput(path + " is " + kind + ", not TorchScript.", kHowToExport);
}

Error ExplainLoadFailure(const std::string& path, const std::string& message, const std::string& torch_version) {
  const std::string newer =
      "Make an SDK of the PyTorch that saved it (torchpkg build --torch VERSION), or export it with " + torch_version +
      ".";
  const std::string names = ReadPart(path, -kZipDirectoryBytes);
  if (!Contains(names, "constants.pkl")) {
    if (Contains(names, "archive_format") || Contains(names, "serialized_exported_program") ||
        Contains(names, "aotinductor")) {
      return BadInput(path + " is a .pt2 archive from torch.export, not TorchScript.", kHowToExport);
    }
    if (Contains(names, "data.pkl")) {
      return BadInput(path + " is a checkpoint from torch.save: it has weights but no TorchScript code.", kHowToExport);
    }
    return BadInput(path + " is a zip archive, but not TorchScript.", kHowToExport);
  }
  if (Contains(message, "maximum supported version") || Contains(message, "kMaxSupportedFileFormatVersion")) {
    return BadInput(path + " was saved by a newer PyTorch than this SDK's " + torch_version + ".", newer);
  }
  std::string missing = WordAfter(message, "Unknown builtin op: ");
  if (missing.empty()) missing = WordAfter(message, "Unknown type name '__torch__.torch.classes.");
  if (StartsWith(missing, "aten::") || StartsWith(missing, "prim::")) {
    return BadInput(path + " uses " + missing + ", which PyTorch " + torch_version + " lacks: a newer one saved it.",
                    newer);
  }
  if (!missing.empty()) {
    return BadInput(path + " uses the unknown operator or class " + missing + ".",
                    "Pass the library that registers it, built against this SDK, with --load-library FILE.");
  }
  if (Contains(message, "PytorchStreamReader")) return BadInput(path + " is damaged: " + Condense(message), kCopyAgain);
  return BadInput("PyTorch " + torch_version + " cannot load " + path + ": " + Condense(message),
                  "If the file is whole, a newer PyTorch may have saved it. " + newer);
}

std::string Condense(const std::string& message) {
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
