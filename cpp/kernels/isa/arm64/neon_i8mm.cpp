// Flags: -march=armv8.2-a+i8mm
#include "kernels/isa/arm64/matrix_tile.h"
#include "kernels/isa/encodings.h"

namespace torchrun::kernels {
namespace {

struct Smmla {
  using Sums = IntVec;
  static constexpr Scaling kScaling = Scaling::kAffine;

  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, uint8x16_t rows, uint8x16_t columns) {
    asm volatile("smmla %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(rows), "w"(columns));
  }
};

}  // namespace

extern const GemmKernel kNeonSmmla = KernelOf<MatrixTile<Smmla>, kNeonSmmlaBlocking>(
    {EncodeBytes, /*lowest_left=*/-128, /*highest_left=*/127, kHighestByte});

}  // namespace torchrun::kernels
