// GELU, a twentieth of a small transformer's work. The normal distribution's tail is 2^P(|x|) for a polynomial P, so
// there is no division. That is one long chain of multiply-adds, so several vectors take each step together.
#pragma once

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

constexpr int kGeluVectors = kLanes == 8 ? 4 : 8;  // AVX2 has half the registers

template <int kCount>
struct Polynomial {
  template <typename... Floats>
  constexpr Polynomial(Floats... highest_first) : terms{(highest_first - Vec{})...} {}

  template <int N>
  TORCHRUN_INLINE void At(const Vec (&x)[N], Vec (&y)[N]) const {
    TORCHRUN_FOR_TILE(kCount - 1, N) y[j] = Addend(terms[i + 1]) + (i ? y[j] : terms[0]) * x[j];
  }

  Vec terms[kCount];
};

// Fitted up to 5.8 for the least error in the tail times max(1, |x|), which is 6e-8.
constexpr Polynomial<8> kLogOfTail(6.1195301e-06f, -3.24816101e-05f, -0.000494696258f, 0.00750825414f, -0.052784659f,
                                   -0.459120303f, -1.15111494f, -0.999999821f);
// Fitted from -0.5 to 0.5 for the least relative error, which is 8e-8.
constexpr Polynomial<6> kPowerOfTwo(0.00132764841f, 0.00967554562f, 0.0555071309f, 0.240221202f, 0.693146944f,
                                    1.00000012f);
constexpr Vec kHalf = 0.5f - Vec{};

template <int N, typename Extent>
TORCHRUN_INLINE void GeluOfVectors(const float* from, float* to, Extent extent) {
  constexpr float kBiased = kRounder + 127;
  Vec x[N], logs[N], powers[N], mantissas[N];
  TORCHRUN_FOR_VECTORS(N) x[j] = AtMost(Magnitude(Load(from + j * kLanes, extent)), Splat(5.8f));
  kLogOfTail.At(x, logs);
  TORCHRUN_FOR_VECTORS(N) powers[j] = logs[j] + kBiased;
  TORCHRUN_FOR_VECTORS(N) x[j] = powers[j] - kBiased;
  TORCHRUN_FOR_VECTORS(N) x[j] = logs[j] - x[j];
  kPowerOfTwo.At(x, mantissas);
  // Rounded beside 0.5, as libtorch's 1 + erf is, so that far from 0 the result is exactly 0 or x.
  TORCHRUN_FOR_VECTORS(N) mantissas[j] = Addend(kHalf) - As<Vec>(As<BitVec>(powers[j]) << 23) * mantissas[j];
  asm volatile("" ::: "memory");  // or the inputs would be kept, for which there are no registers
  TORCHRUN_FOR_VECTORS(N) x[j] = Load(from + j * kLanes, extent);
  TORCHRUN_FOR_VECTORS(N) Store(to + j * kLanes, Magnitude(x[j]) * mantissas[j] + 0.5f * x[j], extent);
}

__attribute__((noinline)) inline void GeluOfRows(In x, Out y, int64_t rows, int64_t columns) {
  if (x.stride == columns && y.stride == columns) {
    columns *= rows;
    rows = 1;
  }
  for (; rows > 0; --rows, x.data += x.stride, y.data += y.stride) {
    int64_t at = 0;
    for (; at + kGeluVectors * kLanes <= columns; at += kGeluVectors * kLanes)
      GeluOfVectors<kGeluVectors>(x.data + at, y.data + at, Whole{});
    for (; at + kLanes <= columns; at += kLanes) GeluOfVectors<1>(x.data + at, y.data + at, Whole{});
    if (at < columns) GeluOfVectors<1>(x.data + at, y.data + at, Part{static_cast<int>(columns - at)});
  }
}

}  // namespace
}  // namespace torchrun::kernels
