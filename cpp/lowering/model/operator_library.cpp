#include "lowering/model/operator_library.h"

#include <dlfcn.h>
#include <torch/version.h>

#include <fstream>

#include "base/error.h"
#include "base/machine/host.h"
#include "base/sdk.h"
#include "lowering/model/device.h"

namespace torchrun {
namespace {

// The loader takes a library that is already loaded for any other of its name.
void Offer(const std::string& within_sdk) { dlopen((SdkFolder() + within_sdk).c_str(), RTLD_LAZY | RTLD_LOCAL); }

// Without a slash, dlopen would search the system and not the current folder.
std::string TryToLoad(const std::string& path) {
  return dlopen((Contains(path, "/") ? path : "./" + path).c_str(), RTLD_NOW | RTLD_LOCAL) ? "" : dlerror();
}

std::string CureFor(const std::string& problem) {
  const auto lacks = [&](const char* library) { return StartsWith(problem, library); };
  if (lacks("libcud") || lacks("libc10_cuda") || lacks("libtorch_cuda"))
    return "It is a CUDA build. Take one for the CPU.";
  if (Contains(problem, "symbol: Py") || Contains(problem, "symbol: _Py") || Contains(problem, "pybind11"))
    return "It needs Python. Take the package's library of operators, such as torchvision/_C.so or "
           "torchaudio/lib/libtorchaudio.so.";
  if (Contains(problem, "undefined symbol"))
    return "It was built for another PyTorch. Take the release that goes with " TORCH_VERSION
           ", or build it against this SDK.";
  return "Check the path, and build it against this SDK with find_package(Torch).";
}

}  // namespace

void OfferLibtorch() { Offer("/lib/libtorch.so"); }

void LoadOperatorLibrary(const std::string& path) {
  CheckBuiltForThisSdk(path);
  OfferLibtorch();
  std::string problem = TryToLoad(path);
  // PyTorch's extension builder links every library to its Python bindings, used or not. An empty one serves.
  if (StartsWith(problem, "libtorch_python.so")) {
    Offer("/lib/torchpkg/libno_python.so");
    problem = TryToLoad(path);
  }
  if (problem.empty()) return;
  char header[20] = {};
  std::ifstream(path, std::ios::binary).read(header, sizeof header);
  // The loader passes over such a file, and says that there is none.
  if (const std::string machine = ForeignMachineOf({header, sizeof header}); !machine.empty())
    throw BadInput("The library " + path + " is for " + machine + ".", "Take the one for this SDK's CPU.",
                   code::kWrongCpu);
  throw BadInput("Cannot load the library " + path + ": " + problem, CureFor(problem), code::kBadLibrary);
}

}  // namespace torchrun
