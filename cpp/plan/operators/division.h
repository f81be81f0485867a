// Python's division, which rounds down. No whole divisor traps: callers refuse 0 beforehand.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

namespace torchrun::plan::operators {

template <typename Number>
Number TruncatedQuotient(Number a, Number b) {
  if constexpr (std::is_integral_v<Number>) {
    return b == 0 || b == -1 ? a * b : a / b;
  } else {
    return std::trunc(a / b);
  }
}

template <typename Number>
Number TruncatedRemainder(Number a, Number b) {
  if constexpr (std::is_integral_v<Number>) {
    return b == 0 || b == -1 ? 0 : a % b;
  } else {
    return std::fmod(a, b);
  }
}

template <typename Number>
Number FlooredRemainder(Number a, Number b) {
  const Number rest = TruncatedRemainder(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

template <typename Number>
Number FlooredQuotient(Number a, Number b) {
  const Number rest = TruncatedRemainder(a, b), borrowed = rest != 0 && (rest < 0) != (b < 0);
  if constexpr (std::is_integral_v<Number>) {
    return TruncatedQuotient(a, b) - borrowed;
  } else {
    if (b == 0) return a / b;
    const Number nearly = (a - rest) / b - borrowed, below = std::floor(nearly);
    return nearly == 0 ? std::copysign(Number{0}, a / b) : nearly - below > 0.5 ? below + 1 : below;
  }
}

inline int64_t WholePower(int64_t base, int64_t exponent) {
  if (exponent < 0) return base == 1 ? 1 : base == -1 ? (exponent % 2 ? -1 : 1) : 0;
  int64_t power = 1;
  for (; exponent; exponent /= 2, base *= base) power *= exponent % 2 ? base : 1;
  return power;
}

}  // namespace torchrun::plan::operators
