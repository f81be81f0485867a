// The tile for instructions that multiply a vector of weights by 32 bits of a left row, copied to every lane.
#pragma once

#include "kernels/isa/gemm_strips.h"

namespace torchrun::kernels {
namespace {

// An Instruction has: Sums, kScaling, kRows, and MultiplyAdd(sums, weights, left).
template <typename Instruction>
struct BroadcastTile {
  using Sums = typename Instruction::Sums;
  static constexpr int kRows = Instruction::kRows, kVectors = kLanes / 4, kVectorMultiple = 1;
  static constexpr Scaling kScaling = Instruction::kScaling;
  static constexpr bool kContinuesSums = kScaling == Scaling::kNone;

  template <int R, int V>
  static TORCHRUN_INLINE void Step(Sums (&sums)[R][V], const char* (&starts)[R], int64_t at, const char*& weights,
                                   const char*& upcoming) {
    Vec columns[V];
    TORCHRUN_UNROLL
    for (int j = 0; j < V; ++j) columns[j] = Read<Vec>(weights + j * kVectorBytes);
    weights += V * kVectorBytes;
    if constexpr (R > 2 && V * kVectorBytes > 64) PrefetchWeights(upcoming, V * kVectorBytes);
    TORCHRUN_FOR_TILE(R, V) {
      Instruction::MultiplyAdd(sums[i][j], columns[j], As<Vec>(Read<int32_t>(starts[i] + at) + IntVec{}));
    }
  }

  template <int R, int V>
  static TORCHRUN_INLINE void Sum(const GemmStrip& s, const char* const* rows, const char* upcoming,
                                  Vec (&sums)[R][V]) {
    constexpr int kSets = SetsOfSums(R * V), kSteps = V * kVectorBytes > 64 && kSets < 4 ? 2 : 4;
    Sums sets[kSets][R][V];
    StartSets(sets, sums, kContinuesSums);
    const char *weights = s.panel, *starts[R];
    StartRun(rows, {}, starts);
    for (const Run* run = s.runs; run != s.runs + s.run_count; ++run) {
      int64_t at = run->offset;
      const int64_t end = at + run->length;
      for (; at + 4 * kSteps <= end; at += 4 * kSteps) {
        if constexpr (R > 2 && V * kVectorBytes <= 64) PrefetchWeights(upcoming, kSteps * V * kVectorBytes);
        TORCHRUN_UNROLL
        for (int step = 0; step < kSteps; ++step) Step(sets[step % kSets], starts, at + 4 * step, weights, upcoming);
      }
      for (; at != end; at += 4) Step(sets[0], starts, at, weights, upcoming);
    }
    JoinSets(sets, sums);
  }
};

struct Fma {
  using Sums = Vec;
  static constexpr Scaling kScaling = Scaling::kNone;
  static constexpr int kRows = 6;

  static TORCHRUN_INLINE void MultiplyAdd(Vec& sums, Vec weights, Vec left) { sums += weights * left; }
};

}  // namespace
}  // namespace torchrun::kernels
