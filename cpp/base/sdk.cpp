#include "base/sdk.h"

#include <dlfcn.h>

#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace torchrun {
namespace {

std::string ManifestPath() { return SdkFolder() + "/share/torchpkg/manifest.json"; }

}  // namespace

const std::string& SdkFolder() {
  static const std::string folder = [] {
    Dl_info library;
    dladdr(reinterpret_cast<void*>(&SdkFolder), &library);
    const std::unique_ptr<char, void (*)(void*)> real(realpath(library.dli_fname, nullptr), std::free);
    const std::string path = real ? real.get() : library.dli_fname;
    return path.substr(0, path.rfind("/lib/"));
  }();
  return folder;
}

const Json& ManifestIfAny() {
  static const Json manifest = [] {
    // Thousands of hashes, which the runner has no use for.
    const auto without_files = [](int depth, Json::parse_event_t event, Json& key) {
      return !(depth == 1 && event == Json::parse_event_t::key && key == "files");
    };
    Json parsed = Json::parse(ReadText(ManifestPath()).value_or(""), without_files, /*allow_exceptions=*/false);
    return parsed.is_object() ? parsed : Json();
  }();
  return manifest;
}

const Json& Manifest() {
  if (ManifestIfAny().is_null()) throw Failed(ManifestPath() + " is missing or damaged.", "Copy the SDK again, whole.");
  return ManifestIfAny();
}

}  // namespace torchrun
