// The micro-kernel for weights with a scale for each block, for SVE at any length of vector. As in block_tile.h, a
// block's products are summed exactly, and then join floats that lie in L1. The Instruction is scalable_tile.h's.
#pragma once

#include "kernels/isa/arm64/scalable.h"
#include "kernels/isa/block_tile.h"

namespace torchrun::kernels {
namespace {

// R rows by two vectors, which at 512 bits are the whole panel.
template <typename Instruction, int kBits, int R>
class ScalableBlockTile {
 public:
  static constexpr int V = 2, kSets = R <= 2 ? 4 : R <= 4 ? 2 : 1;
  static_assert(kSets * R * V + 2 * V <= kMostRegisters);

  TORCHRUN_INLINE ScalableBlockTile(int64_t column, svfloat32_t* const* registers)
      : column_(column), registers_(registers) {}

  TORCHRUN_INLINE void Multiply(const BlockStrip& s, int64_t row) const {
    alignas(64) float totals[R][V * kMostLanes];
    TORCHRUN_FOR_TILE(R, V) svst1_vnum(AllLanes(), totals[i], j, LoadLanes(lanes(j), s.bias + column_, j));
    const svint8_t levels = kBits == 4 ? svld1rq(AllLanes(), s.levels) : svdup_s8(0);
    const LeftBlock* rows = s.left + row;
    for (int64_t number = 0; number < s.blocks; ++number, rows += s.row_count) {
      const uint8_t* const block = s.panel + number * BlockBytes(kBits);
      Sum(rows, block + kScaleBytes + 4 * column_, levels);
      AddTo(totals, rows, reinterpret_cast<const uint16_t*>(block) + column_);
    }
    TORCHRUN_FOR_TILE(R, V) {
      svst1_vnum(lanes(j), s.output.data + (row + i) * s.output.stride + column_, j,
                 LoadLanes(AllLanes(), totals[i], j));
    }
  }

 private:
  static constexpr int kLineBytes = 4 * kPanelColumns;

  TORCHRUN_INLINE svfloat32_t& weight(int line, int j) const { return *registers_[line * V + j]; }
  TORCHRUN_INLINE svfloat32_t& sum(int i, int j, int set) const { return *registers_[(2 + set * R + i) * V + j]; }
  TORCHRUN_INLINE svbool_t lanes(int j) const { return svwhilelt_b32(column_ + j * Lanes(), int64_t{kPanelColumns}); }

  // In 4 bits, a byte has a weight of each.
  TORCHRUN_INLINE void LoadTwoLines(const uint8_t* from, svint8_t levels) const {
    TORCHRUN_UNROLL
    for (int j = 0; j < V; ++j) {
      const svfloat32_t first = LoadLanes(lanes(j), from, j);
      if constexpr (kBits == 4) {
        const svuint8_t pairs = svreinterpret_u8(first);
        weight(0, j) = svreinterpret_f32(svtbl(levels, svand_x(AllLanes(), pairs, 15)));
        weight(1, j) = svreinterpret_f32(svtbl(levels, svlsr_x(AllLanes(), pairs, 4)));
      } else {
        weight(0, j) = first;
        weight(1, j) = LoadLanes(lanes(j), from + kLineBytes, j);
      }
    }
  }

  TORCHRUN_INLINE void Sum(const LeftBlock* rows, const uint8_t* lines, svint8_t levels) const {
    TORCHRUN_UNROLL
    for (int set = 0; set < kSets; ++set) {
      TORCHRUN_FOR_TILE(R, V) sum(i, j, set) = svdup_f32(0);
    }
#pragma GCC unroll 1
    for (int at = 0; at < kBlockDepth; at += 16, lines += kLineBytes * kBits / 2) SumSixteen(rows, at, lines, levels);
    TORCHRUN_UNROLL
    for (int set = 1; set < kSets; ++set) {
      TORCHRUN_FOR_TILE(R, V) sum(i, j, 0) = Instruction::Add(sum(i, j, 0), sum(i, j, set));
    }
  }

  TORCHRUN_INLINE void SumSixteen(const LeftBlock* rows, int at, const uint8_t* lines, svint8_t levels) const {
    TORCHRUN_UNROLL
    for (int line = 0; line < 4; ++line) {
      if (line % 2 == 0) LoadTwoLines(lines + line * kLineBytes * kBits / 8, levels);
      TORCHRUN_UNROLL
      for (int i = 0; i < R; ++i) {
        const svfloat32_t numbers = BroadcastLane(rows[i].numbers + at + 4 * line);
        TORCHRUN_UNROLL
        for (int j = 0; j < V; ++j) Instruction::MultiplyAdd(sum(i, j, line % kSets), weight(line % 2, j), numbers);
      }
    }
  }

  TORCHRUN_INLINE void AddTo(float (&totals)[R][V * kMostLanes], const LeftBlock* rows, const uint16_t* scales) const {
    const svbool_t all = AllLanes();
    TORCHRUN_UNROLL
    for (int j = 0; j < V; ++j) {
      const svfloat32_t scale = svreinterpret_f32(svlsl_x(all, svld1uh_vnum_u32(lanes(j), scales, j), 16));
      TORCHRUN_UNROLL
      for (int i = 0; i < R; ++i) {
        const svfloat32_t scaled = svmul_x(all, Instruction::ToFloats(sum(i, j, 0)), scale);
        svst1_vnum(all, totals[i], j, svmla_x(all, LoadLanes(all, totals[i], j), scaled, rows[i].scale));
      }
    }
  }

  const int64_t column_;
  svfloat32_t* const* const registers_;
};

// In tiles of R rows, half as many, and so on.
template <typename Instruction, int kBits, int R = 8>
__attribute__((noinline)) void MultiplyScalableBlocks(const BlockStrip& strip, int64_t row) {
  using Tile = ScalableBlockTile<Instruction, kBits, R>;
  for (; row + R <= strip.row_count; row += R) {
    for (int64_t column = 0; column < kPanelColumns; column += Tile::V * Lanes()) {
      WithRegisters([&](svfloat32_t* const* registers)
                        TORCHRUN_LAMBDA { Tile(column, registers).Multiply(strip, row); });
    }
  }
  if constexpr (R > 1) {
    if (row < strip.row_count) MultiplyScalableBlocks<Instruction, kBits, R / 2>(strip, row);
  }
}

template <typename Instruction, int kBits>
constexpr BlockKernel ScalableBlockKernelOf() {
  return {[](const BlockStrip& strip) { MultiplyScalableBlocks<Instruction, kBits>(strip, 0); }, EncodeBlock<0>,
          /*pairs_rows=*/false};
}

}  // namespace
}  // namespace torchrun::kernels
