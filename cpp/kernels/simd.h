// What the kernels share: vectors, activations and a parallel loop.
//
// On x86_64 this folder alone is compiled for AVX2. It therefore uses no template of the standard
// library, whose code the linker could hand to callers that must run on any CPU.
#pragma once

#include <omp.h>

#include <cstring>

#include "kernels/kernels.h"

#define TORCHRUN_INLINE static inline __attribute__((always_inline))

namespace torchrun::kernels {

#ifdef __x86_64__
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif

using Vec = float __attribute__((vector_size(kLanes * 4)));
using IntVec = int32_t __attribute__((vector_size(kLanes * 4)));

TORCHRUN_INLINE int64_t Min(int64_t a, int64_t b) { return a < b ? a : b; }
TORCHRUN_INLINE int64_t Max(int64_t a, int64_t b) { return a > b ? a : b; }
TORCHRUN_INLINE int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

TORCHRUN_INLINE Vec Load(const float* from) {
  Vec vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

TORCHRUN_INLINE void Store(float* to, Vec vector) { std::memcpy(to, &vector, sizeof vector); }
TORCHRUN_INLINE Vec Splat(float value) { return value - Vec{}; }

// e^x within 2 ulp. It is 0 below -87, and stops growing at 88.
TORCHRUN_INLINE Vec Exp(Vec given) {
  Vec x = given < -87.f ? Splat(-87.f) : given;
  x = x > 88.f ? Splat(88.f) : x;
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits.
  const Vec shifted = x * 1.44269504f + 12582912.f;
  const Vec twos = shifted - 12582912.f;
  const Vec r = x - twos * 0.693359375f + twos * 2.12194440e-4f;
  const Vec series = 1 + r * (1 + r * (1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f))))));
  const Vec power = reinterpret_cast<Vec>(((reinterpret_cast<IntVec>(shifted) + 127) & 255) << 23);
  return given < -87.f ? Vec{} : series * power;
}

// The normal distribution's cumulative function, by formula 7.1.26 of Abramowitz and Stegun.
TORCHRUN_INLINE Vec NormalCdf(Vec x) {
  const Vec z = (x < 0 ? -x : x) * 0.70710678f;
  const Vec t = 1 / (1 + 0.3275911f * z);
  const Vec series =
      t * (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
  const Vec tail = 0.5f * series * Exp(-z * z);
  return x < 0 ? tail : 1 - tail;
}

// Each passes NaN on, as libtorch's does.
TORCHRUN_INLINE Vec Activate(Activation activation, Vec x) {
  switch (activation) {
    case Activation::kNone:
      return x;
    case Activation::kRelu:
      return x < 0 ? Vec{} : x;
    case Activation::kRelu6:
      return x < 0 ? Vec{} : x > 6 ? Splat(6) : x;
    case Activation::kGelu:
      return x * NormalCdf(x);
    case Activation::kGeluTanh:
      return x / (1 + Exp(-1.59576912f * (x + 0.044715f * x * x * x)));
    case Activation::kSilu:
      return x / (1 + Exp(-x));
  }
  return x;
}

// Threads take tasks as they become free, so that one slow core does not hold the others up.
template <typename Work>
static void ForEachTask(int64_t count, const Work& work) {
  if (count == 1) return work(0);
  int64_t next = 0;
#pragma omp parallel
  for (int64_t task; (task = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) < count;) work(task);
}

}  // namespace torchrun::kernels
