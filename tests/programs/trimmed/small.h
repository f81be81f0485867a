#pragma once

#include <cstdint>
#include <string>

namespace at {
class Tensor;
namespace _ops {
struct inner_scaled {
  static Tensor call(const Tensor& x);
};
struct innermost {
  static Tensor call(const Tensor& x);
};
}  // namespace _ops
}  // namespace at

extern const std::string kGreeting;
extern "C" int small_train();
