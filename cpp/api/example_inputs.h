#pragma once

#include "base/settings.h"
#include "lowering/model/method.h"

namespace torchrun {

// Arguments from --input, or else like those that the method was traced or exported with.
Stack ExampleInputs(const Method& method, const Settings& settings);
// Whether those are random, though the settings ask for the model's own.
bool ReplacesLostValues(const Method& method, const Settings& settings);

}  // namespace torchrun
