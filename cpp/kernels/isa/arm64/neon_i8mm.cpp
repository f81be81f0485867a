// Flags: -march=armv8.2-a+dotprod+i8mm
#include "kernels/isa/arm64/dot_blocks.h"
#include "kernels/isa/arm64/dot_depthwise.h"
#include "kernels/isa/arm64/matrix_tile.h"

namespace torchrun::kernels {
namespace {

struct Smmla {
  using Sums = IntVec;
  static constexpr Scaling kScaling = Scaling::kAffine;

  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, uint8x16_t rows, uint8x16_t columns) {
    asm volatile("smmla %0.4s, %1.16b, %2.16b" : "+w"(sums) : "w"(rows), "w"(columns));
  }
};

struct SmmlaBlocks {
  using Single = SdotBlocks;
  struct Left {
    Bytes halves[2];
  };
  struct Sums {
    IntVec near, far;  // two rows by the first two columns, and by the last two
  };
  static constexpr int kRows = 8, kVectors = 2, kRowsAtOnce = 2, kWeightOffset = 0;

  static TORCHRUN_INLINE Left LoadLeft(const LeftBlock* rows, int at) {
    return {{Read<Bytes>(rows[0].numbers + at), Read<Bytes>(rows[1].numbers + at)}};
  }

  static TORCHRUN_INLINE Sums Start(const LeftBlock&) { return {IntVec{}, IntVec{}}; }

  static TORCHRUN_INLINE IntVec SumsOfRow(const Sums& sums, int row) {
    const auto near = As<uint64x2_t>(sums.near), far = As<uint64x2_t>(sums.far);
    return As<IntVec>(row ? vzip2q_u64(near, far) : vzip1q_u64(near, far));
  }

  static TORCHRUN_INLINE void Arrange(Bytes& first, Bytes& second) {
    const auto earlier = As<uint32x4_t>(first), later = As<uint32x4_t>(second);
    first = As<Bytes>(vzip1q_u32(earlier, later));
    second = As<Bytes>(vzip2q_u32(earlier, later));
  }

  template <int kHalf>
  static TORCHRUN_INLINE void MultiplyAdd(Sums& sums, Bytes first, Bytes second, const Left& left) {
    Smmla::MultiplyAdd(sums.near, left.halves[kHalf], first);
    Smmla::MultiplyAdd(sums.far, left.halves[kHalf], second);
  }
};

}  // namespace

extern const GemmKernel kNeonSmmla = KernelOf<MatrixTile<Smmla>, kNeonSmmlaBlocking>(
    {EncodeBytes,
     /*lowest_left=*/-128,
     /*highest_left=*/127,
     kHighestByte,
     /*pairs_in_16_bits=*/false,
     {kMultiplyToBytes<MatrixTile<Smmla>>, ConvolveDepthwise<DotLanes>}});
extern const BlockKernel kSmmlaInt8Blocks = BlockKernelOf<SmmlaBlocks, 8>();
extern const BlockKernel kSmmlaInt4Blocks = BlockKernelOf<SmmlaBlocks, 4>();

}  // namespace torchrun::kernels
