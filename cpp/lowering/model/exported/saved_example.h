// The inputs that a program was exported with. Masks, positions and ids are only sure to be valid as they were there.
#pragma once

#include "lowering/model/exported/contract.h"
#include "lowering/model/format.h"

namespace torchrun::exported {

// Puts the values that this member holds into an example that has their shapes. False if they cannot be read.
bool TakeSavedValues(const Archive& archive, const std::string& member, const Contract& contract, Example& example);

}  // namespace torchrun::exported
