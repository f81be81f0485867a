// The GEMM micro-kernel for SVE, at any length of vector.
//
// Each step multiplies 32 bits of a left row, copied to every lane, by the 32 bits that each column has for them. The
// forms that pick a lane themselves run at half the rate on A64FX. A panel has the same width everywhere, and is walked
// in predicated tiles of four, two or one vectors. An Instruction has:
//
//   kScaling                          whether its sums must be scaled back
//   kShortSteps                       if not 0, so many steps are summed apart before they join the others
//   MultiplyAdd(sums, weights, left), Add(sums, sums), ToFloats(sums)
#pragma once

#include "kernels/isa/arm64/scalable_formats.h"

namespace torchrun::kernels {
namespace {

constexpr int kScalableRows = 6, kScalableVectors = 4;

// What most instructions share.
struct FloatSums {
  static constexpr Scaling kScaling = Scaling::kNone;
  static constexpr int kShortSteps = 0;
  static TORCHRUN_INLINE svfloat32_t Add(svfloat32_t a, svfloat32_t b) { return svadd_x(AllLanes(), a, b); }
  static TORCHRUN_INLINE svfloat32_t ToFloats(svfloat32_t sums) { return sums; }
};

// R rows by V vectors, from one column of a strip on.
template <typename Instruction, int R, int V>
class ScalableTile {
 public:
  // A small tile has too few sums to cover the multiplier's latency, so it keeps several sets and takes them in turns.
  static constexpr int kSets = R * V <= 6 ? 4 : R * V <= 12 ? 2 : 1;
  static_assert(kSets * R * V + V <= kMostRegisters);

  TORCHRUN_INLINE ScalableTile(const GemmStrip& strip, int64_t row, int64_t column, svfloat32_t* const* registers)
      : s_(strip), row_(row), column_(column), registers_(registers) {}

  TORCHRUN_INLINE void Multiply(const char* upcoming) const {
    Clear();
    if constexpr (kContinuesSums) {
      TORCHRUN_FOR_TILE(R, V) sum(i, j) = LoadAt(s_.start, i, j);
    }
    if constexpr (Instruction::kShortSteps) {
      SumInShortParts(upcoming);
    } else {
      const char* weights = s_.panel + column_ * kStepBytes;
      for (const Run* run = s_.runs; run != s_.runs + s_.run_count; ++run) Sum(*run, weights, upcoming);
      JoinSets();
    }
    if constexpr (!kContinuesSums) {
      TORCHRUN_FOR_TILE(R, V) {
        sum(i, j) =
            ScaledBack<Instruction::kScaling>(s_, row_ + i, column_, j, lanes(j), Instruction::ToFloats(sum(i, j)));
      }
    }
    Finish();
  }

 private:
  static constexpr bool kContinuesSums = Instruction::kScaling == Scaling::kNone;

  TORCHRUN_INLINE svfloat32_t& sum(int i, int j, int set = 0) const { return *registers_[V + (set * R + i) * V + j]; }
  TORCHRUN_INLINE svfloat32_t& weight(int j) const { return *registers_[j]; }
  TORCHRUN_INLINE svbool_t lanes(int j) const {
    return 2 * j < V && V > 1 ? AllLanes() : svwhilelt_b32(column_ + j * Lanes(), s_.columns);
  }

  TORCHRUN_INLINE svfloat32_t LoadAt(In from, int i, int j) const {
    return LoadLanes(lanes(j), from.data + (row_ + i) * from.stride + column_, j);
  }

  TORCHRUN_INLINE void Clear() const {
    TORCHRUN_UNROLL
    for (int set = 0; set < kSets; ++set) {
      TORCHRUN_FOR_TILE(R, V) sum(i, j, set) = svdup_f32(0);
    }
  }

  TORCHRUN_INLINE void JoinSets() const {
    TORCHRUN_UNROLL
    for (int set = 1; set < kSets; ++set) {
      TORCHRUN_FOR_TILE(R, V) sum(i, j) = Instruction::Add(sum(i, j), sum(i, j, set));
    }
  }

  template <int kSteps>
  TORCHRUN_INLINE void Steps(const char* (&left)[R], const char*& weights, int64_t stride,
                             const char*& upcoming) const {
    TORCHRUN_UNROLL
    for (int step = 0; step < kSteps; ++step, weights += stride) {
      TORCHRUN_UNROLL
      for (int j = 0; j < V; ++j) weight(j) = LoadLanes(lanes(j), weights, j);
      if constexpr (R > 2) PrefetchWeights(upcoming, kSveFp32Blocking.panel_columns * kStepBytes);
      TORCHRUN_UNROLL
      for (int i = 0; i < R; ++i) {
        const svfloat32_t numbers = BroadcastLane(left[i] + step * kStepBytes);
        TORCHRUN_UNROLL
        for (int j = 0; j < V; ++j) Instruction::MultiplyAdd(sum(i, j, step % kSets), weight(j), numbers);
      }
    }
    TORCHRUN_UNROLL
    for (int i = 0; i < R; ++i) left[i] += kSteps * kStepBytes;
  }

  TORCHRUN_INLINE void Sum(const Run& run, const char*& weights, const char*& upcoming) const {
    const int64_t stride = s_.columns * kStepBytes;
    const char* left[R];
    StartRun(s_.rows + row_, run, left);
    const char *const end = left[0] + run.length, *const whole_end = end - run.length % (4u * kStepBytes);
    while (left[0] != whole_end) Steps<4>(left, weights, stride, upcoming);
    while (left[0] != end) Steps<1>(left, weights, stride, upcoming);
  }

  // The registers are for the short sums, so the long ones lie in memory.
  TORCHRUN_INLINE void SumInShortParts(const char* upcoming) const {
    constexpr int64_t kPartBytes = Instruction::kShortSteps * kStepBytes;
    alignas(64) float long_sums[R][V * kMostLanes];
    const char* weights = s_.panel + column_ * kStepBytes;
    const Run* run = s_.runs;
    for (int64_t done = 0, part = 0;; ++part) {
      const int64_t length = Lesser(kPartBytes, run->length - done);
      Sum({run->offset + done, length}, weights, upcoming);
      JoinSets();
      if (part) {
        TORCHRUN_FOR_TILE(R, V) sum(i, j) = Instruction::Add(sum(i, j), LoadLanes(AllLanes(), long_sums[i], j));
      }
      if ((done += length) == run->length) {
        if (++run == s_.runs + s_.run_count) return;
        done = 0;
      }
      TORCHRUN_FOR_TILE(R, V) svst1_vnum(AllLanes(), long_sums[i], j, sum(i, j));
      Clear();
    }
  }

  TORCHRUN_INLINE void Finish() const {
    const svbool_t all = AllLanes();
    if (s_.residual.data) {
      TORCHRUN_FOR_TILE(R, V) sum(i, j) = svadd_x(all, sum(i, j), LoadAt(s_.residual, i, j));
    }
    if (s_.clamps) {
      TORCHRUN_FOR_TILE(R, V) sum(i, j) = svmin_x(all, svmax_x(all, sum(i, j), s_.low), s_.high);
    }
    const Out output = s_.output;
    TORCHRUN_FOR_TILE(R, V) svst1_vnum(lanes(j), output.data + (row_ + i) * output.stride + column_, j, sum(i, j));
  }

  const GemmStrip& s_;
  const int64_t row_, column_;
  svfloat32_t* const* const registers_;
};

template <typename Instruction, int R, int V>
__attribute__((noinline)) void MultiplyOneTile(const GemmStrip& strip, int64_t row, int64_t column,
                                               const char* upcoming) {
  using Tile = ScalableTile<Instruction, R, V>;
  WithRegisters([&](svfloat32_t* const* registers)
                    TORCHRUN_LAMBDA { Tile(strip, row, column, registers).Multiply(upcoming); });
}

// Rows are shared evenly among the widest tiles, since a low one waits for the multiplier. Narrower tiles are rare, and
// come in fewer heights to keep the code small.
template <typename Instruction, int V, int R = kScalableRows>
TORCHRUN_INLINE void MultiplyDown(const GemmStrip& strip, int64_t column, int64_t row, int64_t tiles) {
  constexpr bool kIsWidest = V == kScalableVectors;
  for (; strip.row_count - row >= R && (!kIsWidest || strip.row_count - row > tiles * (R - 1)); row += R, --tiles)
    MultiplyOneTile<Instruction, R, V>(strip, row, column, strip.upcoming + (tiles & 3) * strip.upcoming_quarter);
  if constexpr (R > 1) {
    constexpr int kLower = kIsWidest ? R - 1 : R > 4 ? 4 : 1;
    if (row < strip.row_count) MultiplyDown<Instruction, V, kLower>(strip, column, row, tiles);
  }
}

template <typename Instruction, int V = kScalableVectors>
TORCHRUN_INLINE void MultiplyColumns(const GemmStrip& strip, int64_t column) {
  if constexpr (V > 1) {
    if (strip.columns - column <= V / 2 * Lanes()) return MultiplyColumns<Instruction, V / 2>(strip, column);
  }
  MultiplyDown<Instruction, V>(strip, column, 0, (strip.row_count + kScalableRows - 1) / kScalableRows);
}

template <typename Instruction>
void MultiplyScalableStrip(const GemmStrip& strip) {
  for (int64_t column = 0; column < strip.columns; column += kScalableVectors * Lanes())
    MultiplyColumns<Instruction>(strip, column);
}

template <typename Instruction, const Blocking& kBlocking>
constexpr GemmKernel SveKernelOf(Format format) {
  static_assert(kBlocking.tile_rows == kScalableRows);
  return ScalableKernelOf<kBlocking>(MultiplyScalableStrip<Instruction>, Instruction::kScaling, format);
}

}  // namespace
}  // namespace torchrun::kernels
