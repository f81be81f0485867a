// The same seed gives the same numbers on every machine and PyTorch release.
#pragma once

#include <ATen/core/Tensor.h>

#include <random>

#include "base/values.h"

namespace torchrun {

class RandomTensors {
 public:
  explicit RandomTensors(int64_t seed) : bits_(seed) {}

  // Reals are normal. Integers are token ids where there is a vocabulary, and else 1, as a mask is.
  at::Tensor Make(const Shape& shape, at::ScalarType dtype, std::optional<int64_t> vocabulary);

 private:
  float Normal();

  std::mt19937_64 bits_;
};

}  // namespace torchrun
