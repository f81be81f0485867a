#pragma once

#include "plan/plan.h"

namespace torchrun::plan {

// Requires that each slot is written once, before it is read and in a block that encloses the reader, and that branches
// and loops have the slots that the executor takes them to have. So no call can see a value that an earlier one left.
void CheckSlots(const Plan& plan);

}  // namespace torchrun::plan
