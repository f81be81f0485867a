// A trace freezes the device and the training flag into the model's code. These undo that, before any call.
#pragma once

#include <torch/csrc/jit/api/module.h>

namespace torchrun {

// Each returns whether it changed anything.
bool MoveCodeTo(c10::Device device, const torch::jit::Module& module);
bool LeaveTracedTrainingMode(const torch::jit::Module& module);

}  // namespace torchrun
