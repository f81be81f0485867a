// What x86's instructions share, for block_tile.h: 32 bits of a left row are copied from memory to every lane.
#pragma once

#include "kernels/isa/block_tile.h"

namespace torchrun::kernels {
namespace {

struct BroadcastBlocks : RowByRow {
  using Left = const int8_t*;
  static constexpr int kVectors = 2;

  static TORCHRUN_INLINE Left LoadLeft(const LeftBlock* row, int at) { return row->numbers + at; }
  static TORCHRUN_INLINE Vec Broadcast(Left left, int lane) {
    return As<Vec>(Read<int32_t>(left + 4 * lane) + IntVec{});
  }
};

}  // namespace
}  // namespace torchrun::kernels
