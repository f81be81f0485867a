// SVE's vectors, whose length is known only at run time. It belongs to a thread and can change, so it is never stored.
#pragma once

#include <arm_sve.h>

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

constexpr int kMostLanes = 64;  // at 2048 bits

TORCHRUN_INLINE int64_t Lanes() { return svcntw(); }
TORCHRUN_INLINE svbool_t AllLanes() { return svptrue_b8(); }

constexpr int kMostRegisters = 28;

// No array can hold such vectors. This gives `work` an array of pointers to variables, which the compiler keeps in
// registers once the loops over them are unrolled.
template <typename Work>
TORCHRUN_INLINE void WithRegisters(const Work& work) {
  svfloat32_t z0, z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17, z18, z19, z20, z21, z22,
      z23, z24, z25, z26, z27;
  svfloat32_t* const all[kMostRegisters] = {&z0,  &z1,  &z2,  &z3,  &z4,  &z5,  &z6,  &z7,  &z8,  &z9,
                                            &z10, &z11, &z12, &z13, &z14, &z15, &z16, &z17, &z18, &z19,
                                            &z20, &z21, &z22, &z23, &z24, &z25, &z26, &z27};
  work(all);
}

// Whatever a lane holds, it is carried as a float.
TORCHRUN_INLINE svfloat32_t LoadLanes(svbool_t lanes, const void* from, int vector = 0) {
  return svld1_vnum(lanes, static_cast<const float*>(from), vector);
}

TORCHRUN_INLINE svfloat32_t BroadcastLane(const void* from) { return svdup_f32(Read<float>(from)); }

// Calls work(at, vector, lanes) for each vector of `count` floats. It is the one that comes `vector` after `at`.
template <typename Work>
TORCHRUN_INLINE void ForEachScalable(int64_t count, const Work& work) {
  int64_t at = 0;
  for (; at + 4 * Lanes() <= count; at += 4 * Lanes()) {
    TORCHRUN_UNROLL
    for (int vector = 0; vector < 4; ++vector) work(at, vector, AllLanes());
  }
  for (; at < count; at += Lanes()) work(at, 0, svwhilelt_b32(at, count));
}

}  // namespace
}  // namespace torchrun::kernels
