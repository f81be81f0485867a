#include "lowering/model/device.h"

#include <dlfcn.h>

#include <filesystem>
#include <mutex>

#include "base/error.h"
#include "base/sdk.h"
#include "base/text.h"

namespace torchrun {
namespace {

constexpr char kStampStart[] = "torchpkg backend for ";  // then the libtorch, up to a NUL

// libtorch has one slot for such a device, and cannot unload what is in it.
struct Backend {
  std::mutex mutex;
  std::string name;
  int users = 0;
  // The first three give null, or what went wrong.
  const char* (*init)() = nullptr;
  const char* (*finalize)() = nullptr;
  const char* (*synchronize)() = nullptr;
  const char* (*description)() = nullptr;
  uint64_t (*bytes_in_use)() = nullptr;
};

Backend& TheBackend() {
  static Backend& backend = *new Backend;
  return backend;
}

std::string LibraryOfBackend(const std::string& name) {
  std::vector<std::string> names;
  for (const Json& backend : Manifest().value("backends", Json::array())) {
    if (backend.at("name") == name) return SdkFolder() + "/" + backend.at("library").get<std::string>();
    names.push_back(backend.at("name"));
  }
  if (name == "cuda" || StartsWith(name, "cuda:") || name == "gpu")
    throw BadInput("This SDK is for the CPU: it has no CUDA.", "Leave --device out. A model saved on a GPU runs too.");
  throw BadInput("This SDK has no backend '" + name + "'.",
                 names.empty() ? "Add one with `torchpkg backend build`." : "It has: " + Join(names, ", ") + ".");
}

void LoadBackend(const std::string& name, Backend& backend) {
  const std::string path = LibraryOfBackend(name), rebuild = "Build it again with `torchpkg backend build`.";
  CheckBuiltForThisSdk(path);
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw Failed("Cannot load the backend " + name + ": " + dlerror(), rebuild);
  const auto find = [&](auto& function, const std::string& suffix) {
    const std::string symbol = "torch_" + name + "_" + suffix;
    function = reinterpret_cast<std::decay_t<decltype(function)>>(dlsym(library, symbol.c_str()));
    if (!function) throw Failed("The backend " + name + " lacks " + symbol + ".", "Restore it. " + rebuild);
  };
  find(backend.init, "init");
  find(backend.finalize, "finalize");
  find(backend.synchronize, "synchronize");
  find(backend.description, "description");
  find(backend.bytes_in_use, "bytes_in_use");
  backend.name = name;
}

}  // namespace

void CheckBuiltForThisSdk(const std::string& library) {
  std::error_code ignored;
  const std::string content = std::filesystem::is_regular_file(library, ignored) ? ReadText(library).value_or("") : "";
  const size_t at = content.find(kStampStart);
  if (at == content.npos) return;
  const std::string built_for = content.c_str() + at + sizeof kStampStart - 1;
  const std::string ours = "libtorch " + Manifest().at("torch_version").get<std::string>() + " with the " +
                           (Manifest().at("cxx11_abi").get<bool>() ? "new" : "old") + " string ABI";
  if (built_for != ours) {
    throw BadInput(library + " was built for " + built_for.substr(0, 80) + ", but this SDK is " + ours + ".",
                   "Build it for this SDK with `torchpkg backend build`.");
  }
}

Device::Device(const std::string& name) : name_(name) {
  Backend& backend = TheBackend();
  const std::lock_guard<std::mutex> lock(backend.mutex);
  if (backend.name.empty()) LoadBackend(name, backend);
  if (backend.name != name) {
    throw BadInput("This process already has the backend " + backend.name + ", and libtorch allows one.",
                   "Use " + name + " from another process.");
  }
  if (const char* problem = backend.users == 0 ? backend.init() : nullptr)
    throw Failed("The backend " + name + " cannot start: " + problem, "Check the device and its driver.");
  ++backend.users;
}

Device::~Device() {
  Backend& backend = TheBackend();
  const std::lock_guard<std::mutex> lock(backend.mutex);
  if (const char* problem = --backend.users == 0 ? backend.finalize() : nullptr)
    std::fprintf(stderr, "warning: the backend %s did not shut down: %s\n", name_.c_str(), problem);
}

void Device::Synchronize() const {
  if (const char* problem = TheBackend().synchronize())
    throw Failed("The device " + name_ + " failed: " + problem, "Check the device and its driver.");
}

Json Device::Describe() const {
  Synchronize();
  return {{"name", name_}, {"description", TheBackend().description()}, {"bytes_in_use", TheBackend().bytes_in_use()}};
}

}  // namespace torchrun
