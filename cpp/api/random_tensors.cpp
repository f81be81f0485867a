#include "api/random_tensors.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>

#include <cmath>

namespace torchrun {

at::Tensor RandomTensors::Make(const Shape& shape, at::ScalarType dtype, std::optional<int64_t> vocabulary) {
  CheckedBytes(shape, std::max<int>(sizeof(float), c10::elementSize(dtype)));
  const bool is_real = at::isFloatingType(dtype) || at::isComplexType(dtype);
  const int64_t bound = is_real ? 0 : vocabulary.value_or(dtype == at::kByte ? 256 : 0);
  if (!is_real && bound == 0) return at::ones(shape, dtype);
  const at::Tensor tensor = at::empty(shape, is_real ? at::kFloat : at::kLong);
  if (is_real) {
    std::generate_n(tensor.data_ptr<float>(), tensor.numel(), [&] { return Normal(); });
  } else {
    std::generate_n(tensor.data_ptr<int64_t>(), tensor.numel(), [&] { return static_cast<int64_t>(bits_() % bound); });
  }
  return tensor.to(dtype);
}

// Box-Muller, since std::normal_distribution differs between C++ libraries.
float RandomTensors::Normal() {
  const auto uniform = [&] { return ((bits_() >> 11) + 1) * 0x1p-53; };
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return static_cast<float>(radius * std::cos(2 * M_PI * uniform()));
}

}  // namespace torchrun
