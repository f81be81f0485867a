// Linear layers and convolutions on oneDNN's pointwise operators, which ACL serves on ARM.
#pragma once

#include <ATen/core/Tensor.h>

#include "plan/steps/dense.h"

namespace torchrun {

bool OneDnnServes(const plan::DenseLayer& layer);
// Their ReLU and clamp turn NaN into a number, and so are not used.
bool OneDnnApplies(const kernels::Activation& activation);

// With the inputs of plan::Dense. It adds a residual or applies an activation, but not both.
plan::KindPtr OneDnnDense(const plan::DenseLayer& layer, at::Tensor weight, at::Tensor bias);

}  // namespace torchrun
