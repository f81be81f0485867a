// The two 16-bit formats, on any CPU. Narrowing rounds to the nearest, and ties to even.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace torchrun {

template <typename To, typename From>
To BitCast(const From& from) {
  static_assert(sizeof(To) == sizeof from);
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline float FromBfloat(uint16_t bits) { return BitCast<float>(uint32_t{bits} << 16); }

inline uint16_t ToBfloat(float number) {
  const auto bits = BitCast<uint32_t>(number);
  return std::isnan(number) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

inline float FromHalf(uint16_t bits) {
  const uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                     : exponent     ? BitCast<float>((exponent + 112) << 23 | fraction << 13)
                                    : fraction * 0x1p-24f;
  return bits >> 15 ? -size : size;
}

inline uint16_t ToHalf(float number) {
  const uint32_t sign = BitCast<uint32_t>(number) >> 16 & 0x8000;
  const float size = std::fabs(number);
  if (!(size < 65520)) return sign | (std::isnan(size) ? 0x7E00 : 0x7C00);
  // The last digit of 0.5 is that of the smallest half.
  if (size < 0x1p-14f) return sign | (BitCast<uint32_t>(size + 0.5f) & 0x7FF);
  const uint32_t bits = BitCast<uint32_t>(size) - (112 << 23);
  return sign | (bits + 0xFFF + (bits >> 13 & 1)) >> 13;
}

}  // namespace torchrun
