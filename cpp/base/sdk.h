// The SDK that the runner's library is in.
#pragma once

#include "base/json.h"

namespace torchrun {

const std::string& SdkFolder();
const Json& Manifest();
// Null without one: a program that links the C++ library may have been shipped with the libraries alone.
const Json& ManifestIfAny();

}  // namespace torchrun
