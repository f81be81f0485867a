// Decides which tensors stay in fp16 or int8 between their steps.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

// After the last pattern. It changes the kinds of the matches.
void KeepChainsNarrow(Matcher& matcher, const std::string& method);

}  // namespace torchrun
