// Arguments from the option "input", from the method's example, or at random.
#pragma once

#include "base/inputs/signature.h"
#include "base/settings.h"

namespace torchrun {

GivenArguments ArgumentsFromSpecs(const MethodSignature& method, const Settings& settings);

}  // namespace torchrun
