// The SDK that the runner's library is in.
#pragma once

#include "base/json.h"

namespace torchrun {

const std::string& SdkFolder();
const Json& Manifest();

}  // namespace torchrun
