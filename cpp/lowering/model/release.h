// PyTorch's releases, and the error of a file that needs a later one than this SDK's.
#pragma once

#include <torch/version.h>

#include <optional>
#include <string>

#include "base/error.h"

namespace torchrun {

using Release = std::pair<int, int>;  // major and minor
constexpr Release kSdkRelease{TORCH_VERSION_MAJOR, TORCH_VERSION_MINOR};

// Of a text such as "2.13.0+cpu". Any other gives 0.0.
Release ReleaseOf(const std::string& version);

// `version` is one that would run the file, where that is known.
Error OfNewerPyTorch(const std::string& cause, const std::string& version = "");
// libtorch's interpreter keeps only the text of what an operator throws. This finds such an error in that again.
std::optional<Error> OfNewerPyTorchIn(const std::string& message);

// Whether an exported program may have failed only because `saved_by` is newer than this SDK.
bool MayFailForItsRelease(const std::exception& failure, const std::string& saved_by);

}  // namespace torchrun
