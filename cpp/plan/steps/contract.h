// Refuses arguments that an exported program was not exported for.
#pragma once

#include "base/json.h"
#include "plan/kind.h"

namespace torchrun::plan {

// Its inputs are the method's arguments, and then the values of the leaves that are constants. It gives True.
// docs/plan-format.md describes the terms.
KindPtr Contract(const Json& terms);

}  // namespace torchrun::plan
