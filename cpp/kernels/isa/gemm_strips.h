// Makes a GEMM micro-kernel of a tile, by running it down a strip.
// A Tile keeps up to kRows x kVectors vectors of sums in registers, and has:
//
//   kRows, kVectors, kVectorMultiple   its largest size, and what its width is a multiple of
//   kScaling                           whether its sums must be scaled back
//   kContinuesSums                     whether Sum adds to the floats that it is given, rather than setting them
//   Sum(strip, rows, upcoming, sums)
#pragma once

#include "kernels/isa/blockings.h"
#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

TORCHRUN_INLINE void PrefetchWeights(const char*& upcoming, int bytes_used) {
  __builtin_prefetch(upcoming, 0, 2);
  upcoming += bytes_used / 4;
}

template <int kRows>
TORCHRUN_INLINE void StartRun(const char* const* rows, const Run& run, const char* (&left)[kRows]) {
  TORCHRUN_UNROLL
  for (int i = 0; i < kRows; ++i) left[i] = rows[i] + run.offset;
}

template <typename Tile, int kRows, int kVectors>
__attribute__((noinline)) void MultiplyTiles(const GemmStrip& s, int64_t row, int64_t end) {
  const float* start = s.start.data + row * s.start.stride;
  float* output = s.output.data + row * s.output.stride;
  for (int64_t number = 0; row < end;
       row += kRows, ++number, start += kRows * s.start.stride, output += kRows * s.output.stride) {
    Vec sums[kRows][kVectors];
    if constexpr (Tile::kContinuesSums) {
      TORCHRUN_FOR_TILE(kRows, kVectors) sums[i][j] = Load(start + i * s.start.stride + j * kLanes);
    }
    Tile::Sum(s, s.rows + row, s.upcoming + (number & 3) * s.upcoming_quarter, sums);
    const auto sum_at = [&](int i, int j) TORCHRUN_LAMBDA {
      Vec sum = sums[i][j];
      if constexpr (Tile::kScaling == Scaling::kAffine)
        sum += s.row_scales[row + i].offset * Load(s.column_sums + j * kLanes);
      if constexpr (Tile::kScaling != Scaling::kNone)
        sum = sum * s.row_scales[row + i].scale * Load(s.column_scales + j * kLanes);
      return Tile::kContinuesSums ? sum : sum + Load(start + i * s.start.stride + j * kLanes);
    };
    const auto store = [&](const auto& value_at) TORCHRUN_LAMBDA {
      float* to = output;
      TORCHRUN_UNROLL
      for (int i = 0; i < kRows; ++i, to += s.output.stride) {
        TORCHRUN_FOR_VECTORS(kVectors) sums[i][j] = value_at(i, j);
        TORCHRUN_FOR_VECTORS(kVectors) Store(to + j * kLanes, sums[i][j]);
      }
    };
    if (!s.residual.data && !s.clamps) {
      // Or the branches would share their arithmetic or their stores, which would then not overlap.
      if constexpr (!Tile::kContinuesSums) asm volatile("" ::: "memory");
      store(sum_at);
      asm volatile("");
      continue;
    }
    TORCHRUN_FOR_TILE(kRows, kVectors) sums[i][j] = sum_at(i, j);
    if (s.residual.data) {
      const float* const residual = s.residual.data + row * s.residual.stride;
      TORCHRUN_FOR_TILE(kRows, kVectors) sums[i][j] += Load(residual + i * s.residual.stride + j * kLanes);
    }
    const Vec low = Splat(s.clamps ? s.low : -kInfinity), high = Splat(s.clamps ? s.high : kInfinity);
    store([&](int i, int j) TORCHRUN_LAMBDA { return Clamp(sums[i][j], low, high); });
  }
}

template <typename Tile>
struct ToFloats {
  template <int kRows, int kVectors>
  static constexpr auto kMultiply = MultiplyTiles<Tile, kRows, kVectors>;
};

template <typename Ending, int kRows, int kVectors>
TORCHRUN_INLINE void MultiplyLastRows(const GemmStrip& strip, int64_t row) {
  if (strip.row_count - row == kRows) return Ending::template kMultiply<kRows, kVectors>(strip, row, strip.row_count);
  if constexpr (kRows > 1) MultiplyLastRows<Ending, kRows - 1, kVectors>(strip, row);
}

template <typename Tile, typename Ending = ToFloats<Tile>, int kVectors = Tile::kVectors>
void MultiplyStrip(const GemmStrip& strip) {
  if constexpr (kVectors > Tile::kVectorMultiple) {
    if (strip.columns < kVectors * kLanes) return MultiplyStrip<Tile, Ending, kVectors - Tile::kVectorMultiple>(strip);
  }
  constexpr uint64_t kRows = Tile::kRows;
  const uint64_t count = strip.row_count;
  // A lone row waits for its weights, so it takes others from the last whole tile.
  const bool shares = count % kRows == 1 && count > kRows;
  const uint64_t whole = (count / kRows - shares) * kRows, shared = shares ? kRows / 2 + 1 : 0;
  if (whole) Ending::template kMultiply<kRows, kVectors>(strip, 0, whole);
  if (shares) Ending::template kMultiply<kRows / 2 + 1, kVectors>(strip, whole, whole + shared);
  if (whole < count) MultiplyLastRows<Ending, kRows - 1, kVectors>(strip, whole + shared);
}

// How a tile's numbers are stored.
struct Format {
  Encode encode;
  int lowest_left = 0, highest_left = 0, highest_weight = 0;
  bool pairs_in_16_bits = false;
  NarrowKernels narrow = {};
};

template <typename Tile, const Blocking& kBlocking>
constexpr GemmKernel KernelOf(Format f) {
  static_assert(kBlocking.tile_rows == Tile::kRows && kBlocking.panel_columns == Tile::kVectors * kLanes &&
                kBlocking.column_multiple == Tile::kVectorMultiple * kLanes);
  return {MultiplyStrip<Tile>,
          f.encode,
          kBlocking.number_bytes,
          kBlocking.interleave,
          kBlocking.depth_multiple,
          kBlocking.column_multiple,
          /*tile_rows=*/Tile::kRows,
          /*panel_columns=*/Tile::kVectors * kLanes,
          kBlocking.slice_depth,
          Tile::kScaling,
          f.lowest_left,
          f.highest_left,
          f.highest_weight,
          f.pairs_in_16_bits,
          f.narrow};
}

// A small tile has too few sums to cover the multiplier's latency, so it keeps several sets and takes them in turns.
// This is the path of matrix-vector products.
constexpr int SetsOfSums(int sums) { return sums <= 2 || (sums <= 4 && kLanes == 4) ? 4 : sums <= 6 ? 2 : 1; }

template <typename Sums, int kSets, int kRows, int kVectors>
TORCHRUN_INLINE void StartSets(Sums (&sets)[kSets][kRows][kVectors], const Vec (&sums)[kRows][kVectors],
                               bool continues) {
  TORCHRUN_UNROLL
  for (int set = 0; set < kSets; ++set) {
    TORCHRUN_FOR_TILE(kRows, kVectors) sets[set][i][j] = continues && set == 0 ? As<Sums>(sums[i][j]) : Sums{};
  }
}

template <typename Sums, int kSets, int kRows, int kVectors>
TORCHRUN_INLINE void JoinSets(Sums (&sets)[kSets][kRows][kVectors], Vec (&sums)[kRows][kVectors]) {
  TORCHRUN_UNROLL
  for (int set = 1; set < kSets; ++set) {
    TORCHRUN_FOR_TILE(kRows, kVectors) sets[0][i][j] += sets[set][i][j];
  }
  TORCHRUN_FOR_TILE(kRows, kVectors) sums[i][j] = __builtin_convertvector(sets[0][i][j], Vec);
}

}  // namespace
}  // namespace torchrun::kernels
