#pragma once

#include "base/json.h"

namespace torchrun {

// Checks libtorch's answers against plain loops, and what really served them against the manifest.
Json RunProbes(int threads);

}  // namespace torchrun
