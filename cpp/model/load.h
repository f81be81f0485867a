// From the settings to a TorchScript module: a saved one, one from source, or one that calls an operator.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include "common/settings.h"

namespace torchrun {

std::string ModelName(const Settings& settings);
torch::jit::Module LoadModule(const Settings& settings);

}  // namespace torchrun
