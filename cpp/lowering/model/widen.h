// A model whose weights were saved in bfloat16 or float16. The kernels take them once they are float32.
#pragma once

#include "lowering/model/format.h"

namespace torchrun {

// That of the first weight with two axes or more that has one.
std::optional<at::ScalarType> HalfTypeOfWeights(const torch::jit::Module& module);

// As Python's model.float() before the export: its weights, its state, its arguments and its answers become float32.
void WidenHalves(Loaded& loaded);

}  // namespace torchrun
