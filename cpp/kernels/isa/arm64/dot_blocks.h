// SDOT, for block_tile.h.
#pragma once

#include "kernels/isa/block_tile.h"

namespace torchrun::kernels {
namespace {

struct SdotBlocks : RowByRow {
  using Left = Bytes;
  static constexpr int kRows = 4, kVectors = 4;

  static TORCHRUN_INLINE Left LoadLeft(const LeftBlock* row, int at) { return Read<Bytes>(row->numbers + at); }

  template <int kHalf>
  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, Bytes first, Bytes second, Left left) {
    asm("sdot %0.4s, %1.16b, %2.4b[%3]" : "+w"(sums) : "w"(first), "w"(left), "i"(2 * kHalf));
    asm("sdot %0.4s, %1.16b, %2.4b[%3]" : "+w"(sums) : "w"(second), "w"(left), "i"(2 * kHalf + 1));
  }
};

}  // namespace
}  // namespace torchrun::kernels
