#pragma once

#include "model/model.h"

namespace torchrun {

// Arguments from --input, or else of the shapes and types that the model was traced with.
// The same seed gives the same numbers on every machine and PyTorch release.
Stack ExampleInputs(const Model& model, const Settings& settings);

}  // namespace torchrun
