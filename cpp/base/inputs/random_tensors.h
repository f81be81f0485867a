// The same seed gives the same numbers on every machine and PyTorch release.
#pragma once

#include <random>

#include "base/npy.h"

namespace torchrun {

class RandomTensors {
 public:
  explicit RandomTensors(int64_t seed) : bits_(seed) {}

  // As float32 or int64, which are to be converted to `dtype`.
  // Reals are normal. Integers are token ids where there is a vocabulary, and else 1, as a mask is.
  Array Make(const Shape& shape, const std::string& dtype, std::optional<int64_t> vocabulary);

 private:
  float Normal();

  std::mt19937_64 bits_;
};

}  // namespace torchrun
