// The tile for instructions that multiply two rows by two columns, over 8 bytes of each: SMMLA and BFMMLA.
#pragma once

#include "kernels/isa/gemm_strips.h"

namespace torchrun::kernels {
namespace {

// An Instruction has: Sums, kScaling, and MultiplyAdd(sums, two rows, two columns).
template <typename Instruction>
struct MatrixTile {
  using Sums = typename Instruction::Sums;
  static constexpr int kRows = 6, kVectors = 4, kVectorMultiple = 1;
  static constexpr Scaling kScaling = Instruction::kScaling;
  static constexpr bool kContinuesSums = false;

  template <int R, int V>
  static TORCHRUN_INLINE void Sum(const GemmStrip& s, const char* const* rows, const char* upcoming,
                                  Vec (&sums)[R][V]) {
    constexpr int kPairs = (R + 1) / 2, kStepBytes = 2 * V * kVectorBytes;
    Sums squares[kPairs][2 * V] = {};
    const char *weights = s.panel, *starts[R];
    StartRun(rows, {}, starts);
    for (const Run* run = s.runs; run != s.runs + s.run_count; ++run) {
      for (int64_t at = run->offset; at != run->offset + run->length; at += 8, weights += kStepBytes) {
        uint8x16_t pairs[kPairs];
        TORCHRUN_UNROLL
        for (int i = 0; i < kPairs; ++i) {
          // Two plain loads and a zip: a load into half a register would need an address of its own.
          uint8x16_t halves[2];
          TORCHRUN_UNROLL
          for (int half = 0; half < 2 && 2 * i + half < R; ++half)
            asm volatile("ldr %d0, [%1, %2]" : "=w"(halves[half]) : "r"(starts[2 * i + half]), "r"(at));
          pairs[i] = 2 * i + 1 < R ? As<uint8x16_t>(vzip1q_u64(As<uint64x2_t>(halves[0]), As<uint64x2_t>(halves[1])))
                                   : halves[0];
        }
        if constexpr (R > 2) PrefetchWeights(upcoming, kStepBytes);
        TORCHRUN_UNROLL
        for (int j = 0; j < 2 * V; ++j) {
          const auto columns = Read<uint8x16_t>(weights + j * kVectorBytes);
          TORCHRUN_UNROLL
          for (int i = 0; i < kPairs; ++i) Instruction::MultiplyAdd(squares[i][j], pairs[i], columns);
        }
      }
    }
    TORCHRUN_FOR_TILE(R, V) {
      const auto near = As<uint64x2_t>(squares[i / 2][2 * j]), far = As<uint64x2_t>(squares[i / 2][2 * j + 1]);
      sums[i][j] = __builtin_convertvector(As<Sums>(i % 2 ? vzip2q_u64(near, far) : vzip1q_u64(near, far)), Vec);
    }
  }
};

}  // namespace
}  // namespace torchrun::kernels
