// Vectors of the widest kind that this file's flags allow.
//
// Everything in this folder is private to the file that includes it, and uses no template of the standard library:
// the linker could hand shared code to callers that must run on any CPU.
#pragma once

#ifdef __aarch64__
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

#include "kernels/strips.h"

#define TORCHRUN_INLINE inline __attribute__((always_inline))
#define TORCHRUN_LAMBDA __attribute__((always_inline))
#define TORCHRUN_UNROLL _Pragma("GCC unroll 16")
#define TORCHRUN_FOR_VECTORS(count) TORCHRUN_UNROLL for (int j = 0; j < (count); ++j)
// Over every row `i` and vector `j` of a tile.
#define TORCHRUN_FOR_TILE(rows, vectors)           \
  TORCHRUN_UNROLL                                  \
  for (int i = 0; i < (rows); ++i) TORCHRUN_UNROLL \
  for (int j = 0; j < (vectors); ++j)

namespace torchrun::kernels {
namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
constexpr int kVectorBytes = 4 * kLanes;
constexpr float kInfinity = __builtin_inff();

using Vec = float __attribute__((vector_size(kVectorBytes)));
using IntVec = int32_t __attribute__((vector_size(kVectorBytes)));
using BitVec = uint32_t __attribute__((vector_size(kVectorBytes)));

// How much of a vector is meant.
struct Whole {
  static constexpr int lanes = kLanes;
};
struct Part {
  int lanes;
};

template <typename To, typename From>
TORCHRUN_INLINE To As(From vector) {
  return reinterpret_cast<To>(vector);
}

template <typename Value>
TORCHRUN_INLINE Value Read(const void* from) {
  Value value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

TORCHRUN_INLINE int64_t Lesser(int64_t a, int64_t b) { return a < b ? a : b; }
TORCHRUN_INLINE int64_t Greater(int64_t a, int64_t b) { return a > b ? a : b; }
TORCHRUN_INLINE Vec Splat(float value) { return value - Vec{}; }

TORCHRUN_INLINE IntVec LaneNumbers() {
  constexpr int32_t kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return Read<IntVec>(kNumbers);
}

// Stores of this type cannot change the pointers and counts around them, which then stay in registers.
typedef float UnalignedVec __attribute__((vector_size(kVectorBytes), aligned(4)));
TORCHRUN_INLINE Vec Load(const float* from, Whole = {}, Vec = Vec{}) {
  return *reinterpret_cast<const UnalignedVec*>(from);
}
TORCHRUN_INLINE void Store(float* to, Vec x, Whole = {}) { *reinterpret_cast<UnalignedVec*>(to) = x; }

// For a vector that several sums start from. Copying a register would take a turn from the multiplications.
template <typename Vector = Vec>
TORCHRUN_INLINE Vector ReadAgain(const void* from) {
  typedef float Any __attribute__((vector_size(kVectorBytes), aligned(1), may_alias));
  const Vec numbers = *static_cast<const volatile Any*>(from);
  return As<Vector>(numbers);
}

// A constant that a product is added to. On ARM, a multiply-add overwrites it.
TORCHRUN_INLINE Vec Addend(const Vec& constant) { return kLanes == 4 ? ReadAgain(&constant) : constant; }

// AtLeast and AtMost pass on a NaN in `x`, and Larger one in either. A partial load takes its other lanes from `rest`.
#if defined(__aarch64__)
TORCHRUN_INLINE Vec AtLeast(Vec x, Vec low) { return vmaxq_f32(x, low); }
TORCHRUN_INLINE Vec AtMost(Vec x, Vec high) { return vminq_f32(x, high); }
TORCHRUN_INLINE Vec Larger(Vec a, Vec b) { return vmaxq_f32(a, b); }
TORCHRUN_INLINE Vec Magnitude(Vec x) { return vabsq_f32(x); }
TORCHRUN_INLINE float SumOf(Vec x) { return vaddvq_f32(x); }
TORCHRUN_INLINE float LargestOf(Vec x) { return vmaxvq_f32(x); }

// Division holds a pipe for up to 34 cycles. Two of Newton's steps are as exact, to an ulp.
TORCHRUN_INLINE Vec Divide(Vec a, Vec b) {
  Vec inverse = vrecpeq_f32(b);
  inverse *= vrecpsq_f32(b, inverse);
  return a * (inverse * vrecpsq_f32(b, inverse));
}

// To 1e-5.
TORCHRUN_INLINE Vec DivideRoughly(Vec a, Vec b) {
  const Vec inverse = vrecpeq_f32(b);
  return a * (inverse * vrecpsq_f32(b, inverse));
}

// The second step corrects the quotient itself, so that a / a is exactly 1. It would make NaN of an infinity.
TORCHRUN_INLINE Vec DivideFinite(Vec a, Vec b) {
  Vec inverse = vrecpeq_f32(b);
  inverse *= vrecpsq_f32(b, inverse);
  const Vec quotient = a * inverse;
  return vfmaq_f32(quotient, inverse, vfmsq_f32(a, b, quotient));
}

TORCHRUN_INLINE Vec Load(const float* from, Part part, Vec rest = Vec{}) {
  rest[0] = from[0];
  if (part.lanes > 1) rest[1] = from[1];
  if (part.lanes > 2) rest[2] = from[2];
  return rest;
}

TORCHRUN_INLINE void Store(float* to, Vec x, Part part) {
  to[0] = x[0];
  if (part.lanes > 1) to[1] = x[1];
  if (part.lanes > 2) to[2] = x[2];
}
#else
#if defined(__AVX512F__)
TORCHRUN_INLINE __mmask16 MaskOf(Part part) { return static_cast<__mmask16>((1u << part.lanes) - 1); }
TORCHRUN_INLINE Vec AtLeast(Vec x, Vec low) { return _mm512_maskz_max_ps(0xFFFF, low, x); }
TORCHRUN_INLINE Vec AtMost(Vec x, Vec high) { return _mm512_maskz_min_ps(0xFFFF, high, x); }
TORCHRUN_INLINE void Store(float* to, Vec x, Part part) { _mm512_mask_storeu_ps(to, MaskOf(part), x); }

TORCHRUN_INLINE Vec Load(const float* from, Part part, Vec rest = Vec{}) {
  return _mm512_mask_loadu_ps(rest, MaskOf(part), from);
}
#else
TORCHRUN_INLINE IntVec MaskOf(Part part) { return LaneNumbers() < part.lanes; }
TORCHRUN_INLINE Vec AtLeast(Vec x, Vec low) { return _mm256_max_ps(low, x); }
TORCHRUN_INLINE Vec AtMost(Vec x, Vec high) { return _mm256_min_ps(high, x); }
TORCHRUN_INLINE void Store(float* to, Vec x, Part part) { _mm256_maskstore_ps(to, As<__m256i>(MaskOf(part)), x); }

TORCHRUN_INLINE Vec Load(const float* from, Part part, Vec rest = Vec{}) {
  return MaskOf(part) ? Vec(_mm256_maskload_ps(from, As<__m256i>(MaskOf(part)))) : rest;
}
#endif
TORCHRUN_INLINE Vec Larger(Vec a, Vec b) { return b != b ? b : AtLeast(a, b); }
TORCHRUN_INLINE Vec Magnitude(Vec x) { return As<Vec>(As<IntVec>(x) & 0x7FFFFFFF); }
TORCHRUN_INLINE Vec Divide(Vec a, Vec b) { return a / b; }
TORCHRUN_INLINE Vec DivideRoughly(Vec a, Vec b) { return a / b; }
TORCHRUN_INLINE Vec DivideFinite(Vec a, Vec b) { return a / b; }

template <typename Join>
TORCHRUN_INLINE float JoinLanes(Vec x, const Join& join) {
  TORCHRUN_UNROLL
  for (int distance = kLanes / 2; distance > 0; distance /= 2)
    x = join(x, __builtin_shuffle(x, LaneNumbers() ^ distance));
  return x[0];
}

TORCHRUN_INLINE float SumOf(Vec x) {
  return JoinLanes(x, [](Vec a, Vec b) { return a + b; });
}

TORCHRUN_INLINE float LargestOf(Vec x) {
  return JoinLanes(x, [](Vec a, Vec b) { return Larger(a, b); });
}
#endif

TORCHRUN_INLINE Vec WithSignOf(Vec sign, Vec x) {
  return As<Vec>((As<BitVec>(sign) & 0x80000000) | (As<BitVec>(x) & 0x7FFFFFFF));
}

TORCHRUN_INLINE Vec Clamp(Vec x, Vec low, Vec high) { return AtMost(AtLeast(x, low), high); }

// Calls work(at, extent, chain) for each vector. `chain` counts from 0 to 3, for sums that should not wait for each
// other.
template <typename Work>
TORCHRUN_INLINE void ForEachVector(int64_t count, const Work& work) {
  int64_t at = 0;
  for (; at + 4 * kLanes <= count; at += 4 * kLanes) {
    TORCHRUN_UNROLL
    for (int chain = 0; chain < 4; ++chain) work(at + chain * kLanes, Whole{}, chain);
  }
  for (; at + kLanes <= count; at += kLanes) work(at, Whole{}, 0);
  if (at < count) work(at, Part{static_cast<int>(count - at)}, 0);
}

// Stores function(at, extent) for each vector, and calls see(vector, extent, chain). Four are found before any is
// stored, so that their work can overlap even where `to` is also an input.
template <typename Function, typename See>
TORCHRUN_INLINE void Fill(float* to, int64_t count, const Function& function, const See& see) {
  const auto put = [&](int64_t at, Vec found, auto extent, int chain) TORCHRUN_LAMBDA {
    Store(to + at, found, extent);
    see(found, extent, chain);
  };
  int64_t at = 0;
  for (; at + 4 * kLanes <= count; at += 4 * kLanes) {
    Vec found[4];
    TORCHRUN_UNROLL
    for (int i = 0; i < 4; ++i) found[i] = function(at + i * kLanes, Whole{});
    TORCHRUN_UNROLL
    for (int i = 0; i < 4; ++i) put(at + i * kLanes, found[i], Whole{}, i);
  }
  for (; at + kLanes <= count; at += kLanes) put(at, function(at, Whole{}), Whole{}, 0);
  if (const Part part{static_cast<int>(count - at)}; part.lanes) put(at, function(at, part), part, 0);
}

template <typename Function>
TORCHRUN_INLINE void Fill(float* to, int64_t count, const Function& function) {
  Fill(to, count, function, [](Vec, auto, int) TORCHRUN_LAMBDA {});
}

// With `rest` in the lanes that are not meant.
TORCHRUN_INLINE Vec Only(Vec x, Whole, Vec) { return x; }
TORCHRUN_INLINE Vec Only(Vec x, Part part, Vec rest) { return LaneNumbers() < part.lanes ? x : rest; }

}  // namespace
}  // namespace torchrun::kernels
