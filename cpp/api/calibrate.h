// Runs a method on the samples of a folder, for the grids of its int8 activations.
#pragma once

#include "api/session.h"
#include "lowering/calibration.h"

namespace torchrun {

// Fills the recipe's calibration from the folder that the settings name. One sample is in memory at a time.
void Calibrate(Session& session, const Settings& settings, const Recipe& recipe);

}  // namespace torchrun
