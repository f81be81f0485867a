// The SDK that the runner's library is in.
#pragma once

#include "common/json.h"

namespace torchrun {

const std::string& SdkFolder();
const Json& Manifest();

}  // namespace torchrun
