// Activations, sums, products and batch norms that no other step has taken in.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

KindPtr Activation(const kernels::Activation& activation);

// activation(first input + second), or times it.
struct Combination {
  bool multiplies = false;
  bool keeps_sizes = false;  // of the first, as an operator that was in place must
  kernels::Activation activation = {};
};

KindPtr Arithmetic(const Combination& combination);

// activation(input * factor + addend), with one of each for each channel.
KindPtr BatchNorm(std::vector<float> factors, std::vector<float> addends, const kernels::Activation& activation);

}  // namespace torchrun::plan
