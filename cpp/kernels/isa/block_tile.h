// The micro-kernel for weights with a scale for each block, for any instruction that multiplies bytes.
//
// A block's products are summed exactly, in registers. Those sums are then scaled, and join floats that lie in L1.
// An Instruction has:
//
//   kRows, kVectors             the largest tile
//   kRowsAtOnce                 2 if it multiplies a pair of rows. It then names another for a last row, as Single
//   kWeightOffset               what it wants added to each weight
//   Left, LoadLeft(block, at)   16 numbers of the rows that it takes at once
//   Sums, Start(block), SumsOfRow(sums, row)
//   Arrange(first, second)      what it does to the weights of 4 columns and twice 4 numbers, once for all rows
//   MultiplyAdd<half>(sums, first, second, left)
#pragma once

#include "kernels/isa/group_tile.h"

namespace torchrun::kernels {
namespace {

// Each lane, in the place of the one whose number differs in this bit.
template <int kBit>
TORCHRUN_INLINE Vec Exchanged(Vec x) {
#ifdef __aarch64__
  return kBit == 1 ? vrev64q_f32(x) : vextq_f32(x, x, 2);
#else
  return __builtin_shuffle(x, LaneNumbers() ^ kBit);
#endif
}

// Hadamard's transform, from its stage for that distance on.
template <int kDistance = 1, int kCount>
TORCHRUN_INLINE void Rotate(Vec (&x)[kCount]) {
  TORCHRUN_UNROLL
  for (int i = 0; i < kCount; ++i) {
    if constexpr (kDistance < kLanes) {
      x[i] = Exchanged<kDistance>(x[i]) + x[i] * ((LaneNumbers() & kDistance) != 0 ? Splat(-1) : Splat(1));
    } else if (constexpr int kApart = kDistance / kLanes; !(i & kApart)) {
      const Vec sum = x[i] + x[i + kApart];
      x[i + kApart] = x[i] - x[i + kApart];
      x[i] = sum;
    }
  }
  if constexpr (2 * kDistance < kBlockDepth) Rotate<2 * kDistance>(x);
}

template <int kWeightOffset>
bool EncodeBlock(const float* from, bool rotates, LeftBlock& to) {
  constexpr int kCount = kBlockDepth / kLanes;
  Vec x[kCount], peaks[2] = {};
  TORCHRUN_UNROLL
  for (int i = 0; i < kCount; ++i) x[i] = Load(from + i * kLanes);
  if (rotates) Rotate(x);
  TORCHRUN_UNROLL
  for (int i = 0; i < kCount; ++i) peaks[i % 2] = Larger(peaks[i % 2], Magnitude(x[i]));
  const float peak = LargestOf(Larger(peaks[0], peaks[1]));
  to.scale = (peak < 1e-30f ? 1e-30f : peak) * (1.f / 127);
  const float factor = 1 / to.scale;
  Vec sum = {};
  TORCHRUN_UNROLL
  for (int i = 0; i < kCount; ++i) {
    const Vec rounded = x[i] * factor + kRounder;
    const ByteVec numbers = LowBytes(As<IntVec>(rounded));
    __builtin_memcpy(to.numbers + i * kLanes, &numbers, kLanes);
    if constexpr (kWeightOffset != 0) sum += rounded - kRounder;
  }
  if (!(peak < kInfinity)) return false;
  to.start = kWeightOffset ? -kWeightOffset * static_cast<int>(SumOf(sum)) : 0;
  return true;
}

TORCHRUN_INLINE Vec WidenScales(const uint8_t* from) {
#if defined(__AVX512F__)
  return As<Vec>(As<BitVec>(_mm512_maskz_cvtepu16_epi32(0xFFFF, Read<__m256i>(from))) << 16);
#elif defined(__AVX2__)
  return As<Vec>(As<BitVec>(_mm256_cvtepu16_epi32(Read<__m128i>(from))) << 16);
#else
  return As<Vec>(vshll_n_u16(Read<uint16x4_t>(from), 16));
#endif
}

// What most instructions share.
struct RowByRow {
  using Sums = IntVec;
  static constexpr int kRowsAtOnce = 1, kWeightOffset = 0;
  static TORCHRUN_INLINE IntVec Start(const LeftBlock&) { return IntVec{}; }
  static TORCHRUN_INLINE IntVec SumsOfRow(IntVec sums, int) { return sums; }
  static TORCHRUN_INLINE void Arrange(Bytes&, Bytes&) {}
};

// R rows by V vectors of one block.
template <typename I, int kBits, int R, int V>
struct BlockTile {
  static constexpr int kUnits = R / I::kRowsAtOnce;
  using Sums = typename I::Sums;

  template <int kHalf>
  static TORCHRUN_INLINE void Step(Sums (&sums)[kUnits][V], const typename I::Left (&left)[kUnits], const uint8_t* line,
                                   Bytes levels) {
    TORCHRUN_UNROLL
    for (int j = 0; j < V; ++j) {
      const uint8_t* const own = line + j * kVectorBytes + kHalf * kLineBytes * kBits / 4;
      Bytes first = Read<Bytes>(own), second;
      if constexpr (kBits == 4) {
        second = LookUp(levels, first >> 4);
        first = LookUp(levels, first & 15);
      } else {
        second = Read<Bytes>(own + kLineBytes) ^ I::kWeightOffset;
        first ^= I::kWeightOffset;
      }
      I::Arrange(first, second);
      TORCHRUN_UNROLL
      for (int i = 0; i < kUnits; ++i) I::template MultiplyAdd<kHalf>(sums[i][j], first, second, left[i]);
    }
  }

  static TORCHRUN_INLINE void Add(const LeftBlock* rows, const uint8_t* block, int column, Bytes levels, Out totals) {
    const uint8_t* line = block + kScaleBytes + 4 * column;
    Sums sums[kUnits][V];
    TORCHRUN_FOR_TILE(kUnits, V) sums[i][j] = I::Start(rows[i]);
    const auto sixteen = [&](int at) TORCHRUN_LAMBDA {
      typename I::Left left[kUnits];
      TORCHRUN_UNROLL
      for (int i = 0; i < kUnits; ++i) left[i] = I::LoadLeft(rows + i * I::kRowsAtOnce, at);
      Step<0>(sums, left, line, levels);
      Step<1>(sums, left, line, levels);
      line += kLineBytes * kBits / 2;
    };
    if constexpr (R == 1) {
      TORCHRUN_UNROLL
      for (int at = 0; at < kBlockDepth; at += 16) sixteen(at);
    } else {
#pragma GCC unroll 1
      for (int at = 0; at < kBlockDepth; at += 16) sixteen(at);
    }
    Vec scales[V];
    float row_scales[R];
    TORCHRUN_UNROLL
    for (int j = 0; j < V; ++j) scales[j] = WidenScales(block + 2 * (column + j * kLanes));
    TORCHRUN_UNROLL
    for (int i = 0; i < R; ++i) row_scales[i] = rows[i].scale;
    TORCHRUN_FOR_TILE(R, V) {
      float* const total = totals.data + i * totals.stride + column + j * kLanes;
      const Vec sum = __builtin_convertvector(I::SumsOfRow(sums[i / I::kRowsAtOnce][j], i % I::kRowsAtOnce), Vec);
      Store(total, Load(total) + sum * scales[j] * row_scales[i]);
    }
  }
};

template <typename I, int kBits, int R>
__attribute__((noinline)) void MultiplyRowsOfBlocks(const BlockStrip& s, int first_row) {
  // One row waits for memory, which is fastest when it is read in order, with no prefetch of ours.
  constexpr int V = R == 1 ? kPanelColumns / kLanes : I::kVectors;
  const Bytes levels = (kBits == 4 ? TableOf(s.levels) : Bytes{}) ^ I::kWeightOffset;
  alignas(64) float totals[R][kPanelColumns];
  TORCHRUN_FOR_TILE(R, kPanelColumns / kLanes) Store(totals[i] + j * kLanes, Load(s.bias + j * kLanes));
  const LeftBlock* rows = s.left + first_row;
  const int64_t row_count = s.row_count;
  for (const uint8_t *block = s.panel, *end = block + s.blocks * BlockBytes(kBits); block != end;
       block += BlockBytes(kBits), rows += row_count) {
    TORCHRUN_UNROLL
    for (int column = 0; column < kPanelColumns; column += V * kLanes)
      BlockTile<I, kBits, R, V>::Add(rows, block, column, levels, {totals[0], kPanelColumns});
  }
  const Out output = s.output;
  TORCHRUN_FOR_TILE(R, kPanelColumns / kLanes) {
    Store(output.data + (first_row + i) * output.stride + j * kLanes, Load(totals[i] + j * kLanes));
  }
}

// In tiles of R rows, half as many, and so on.
template <typename I, int kBits, int R = I::kRows>
void MultiplyBlocks(const BlockStrip& strip, int row) {
  if constexpr (R < I::kRowsAtOnce) {
    MultiplyBlocks<typename I::Single, kBits, 1>(strip, row);
  } else {
    for (; row + R <= strip.row_count; row += R) MultiplyRowsOfBlocks<I, kBits, R>(strip, row);
    if constexpr (R > 1) MultiplyBlocks<I, kBits, R / 2>(strip, row);
  }
}

template <typename I, int kBits>
constexpr BlockKernel BlockKernelOf() {
  return {[](const BlockStrip& strip) { MultiplyBlocks<I, kBits>(strip, 0); }, EncodeBlock<I::kWeightOffset>,
          /*pairs_rows=*/I::kRowsAtOnce == 2, kBits == 8 ? &kInt8Groups<I> : &kInt4Groups<I>};
}

}  // namespace
}  // namespace torchrun::kernels
