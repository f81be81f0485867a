#include "base/inputs/random_tensors.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace torchrun {

Array RandomTensors::Make(const Shape& shape, const std::string& dtype, std::optional<int64_t> vocabulary) {
  const bool is_real = Contains(dtype, "float") || Contains(dtype, "complex");
  const int size = is_real ? sizeof(float) : sizeof(int64_t);
  Array array{is_real ? TORCHRUN_FLOAT32 : TORCHRUN_INT64, shape, std::vector<char>(CheckedBytes(shape, size))};
  const size_t count = array.bytes.size() / size;
  const int64_t bound = vocabulary.value_or(dtype == "uint8" ? 256 : 0);
  if (is_real) {
    std::generate_n(reinterpret_cast<float*>(array.bytes.data()), count, [&] { return Normal(); });
  } else {
    std::generate_n(reinterpret_cast<int64_t*>(array.bytes.data()), count, [&] { return bound ? bits_() % bound : 1; });
  }
  return array;
}

// Box-Muller, since std::normal_distribution differs between C++ libraries.
float RandomTensors::Normal() {
  const auto uniform = [&] { return ((bits_() >> 11) + 1) * 0x1p-53; };
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return static_cast<float>(radius * std::cos(2 * M_PI * uniform()));
}

}  // namespace torchrun
