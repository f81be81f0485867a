// The tile for instructions that multiply a vector of weights by one 32-bit lane of a left row: FMLA and SDOT.
//
// An in-order core stalls on a load whose result is used at once, and compilers schedule for no core in particular.
// So loads and multiplications are volatile, which keeps them in this order: the next step's weights are loaded
// before this step's multiplications. Out-of-order cores lose nothing by it.
#pragma once

#include "kernels/isa/gemm_strips.h"

namespace torchrun::kernels {
namespace {

// An Instruction has: Sums, kScaling, and MultiplyAdd<lane>(sums, weights, left).
template <typename Instruction>
struct LaneTile {
  using Sums = typename Instruction::Sums;
  static constexpr int kRows = 4, kVectors = 4, kVectorMultiple = 1;
  static constexpr Scaling kScaling = Instruction::kScaling;
  static constexpr bool kContinuesSums = kScaling == Scaling::kNone;

  template <int kOffset, int V, int kFirst = 0>
  static TORCHRUN_INLINE void LoadWeights(Vec (&to)[V], const char* from) {
    constexpr int kAt = kOffset + kFirst * kVectorBytes;
    if constexpr (kFirst + 1 == V) {
      asm volatile("ldr %q0, [%1, %2]" : "=w"(to[kFirst]) : "r"(from), "i"(kAt));
    } else if constexpr (kFirst < V) {
      asm volatile("ldp %q0, %q1, [%2, %3]" : "=w"(to[kFirst]), "=w"(to[kFirst + 1]) : "r"(from), "i"(kAt));
      LoadWeights<kOffset, V, kFirst + 2>(to, from);
    }
  }

  template <int kLane, int R, int V>
  static TORCHRUN_INLINE void Step(Sums (&sums)[R][V], const Vec (&left)[R], const Vec (&now)[V], Vec (&next)[V],
                                   const char* weights) {
    LoadWeights<(kLane + 1) * V * kVectorBytes>(next, weights);
    TORCHRUN_FOR_TILE(R, V) Instruction::template MultiplyAdd<kLane>(sums[i][j], now[j], left[i]);
  }

  template <int R, int V>
  static TORCHRUN_INLINE void Sum(const GemmStrip& s, const char* const* rows, const char* upcoming,
                                  Vec (&sums)[R][V]) {
    constexpr int kSets = SetsOfSums(R * V), kStepBytes = V * kVectorBytes;
    Sums sets[kSets][R][V];
    StartSets(sets, sums, kContinuesSums);
    const char* weights = s.panel;
    Vec even[V], odd[V], left[R];
    TORCHRUN_UNROLL
    for (int j = 0; j < V; ++j) even[j] = Read<Vec>(weights + j * kVectorBytes);
    const Run* run = s.runs;
    do {
      int64_t at = run->offset;
      const int64_t end = at + run->length, whole_end = end - (run->length & 15);
      const char* starts[R];
      StartRun(rows, {}, starts);
      for (; at != whole_end; at += 16, weights += 4 * kStepBytes) {
        TORCHRUN_UNROLL
        for (int i = 0; i < R; ++i) asm volatile("ldr %q0, [%1, %2]" : "=w"(left[i]) : "r"(starts[i]), "r"(at));
        if constexpr (R > 2) PrefetchWeights(upcoming, 4 * kStepBytes);
        Step<0>(sets[0], left, even, odd, weights);
        Step<1>(sets[1 % kSets], left, odd, even, weights);
        Step<2>(sets[2 % kSets], left, even, odd, weights);
        Step<3>(sets[3 % kSets], left, odd, even, weights);
      }
      for (; at != end; at += 4, weights += kStepBytes) {
        TORCHRUN_UNROLL
        for (int i = 0; i < R; ++i) asm volatile("ldr %s0, [%1, %2]" : "=w"(left[i]) : "r"(starts[i]), "r"(at));
        TORCHRUN_UNROLL
        for (int j = 0; j < V; ++j) {
          TORCHRUN_UNROLL
          for (int i = 0; i < R; ++i) Instruction::template MultiplyAdd<0>(sets[0][i][j], even[j], left[i]);
          even[j] = Read<Vec>(weights + kStepBytes + j * kVectorBytes);
        }
      }
    } while (++run != s.runs + s.run_count);
    JoinSets(sets, sums);
  }
};

}  // namespace
}  // namespace torchrun::kernels
