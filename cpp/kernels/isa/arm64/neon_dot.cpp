// Flags: -march=armv8.2-a+dotprod
#include "kernels/isa/arm64/dot_blocks.h"
#include "kernels/isa/arm64/dot_depthwise.h"
#include "kernels/isa/arm64/lane_tile.h"

namespace torchrun::kernels {
namespace {

struct Sdot {
  using Sums = IntVec;
  static constexpr Scaling kScaling = Scaling::kAffine;

  template <int kLane>
  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, Vec weights, Vec left) {
    asm volatile("sdot %0.4s, %1.16b, %2.4b[%3]" : "+w"(sums) : "w"(weights), "w"(left), "i"(kLane));
  }
};

}  // namespace

extern const GemmKernel kNeonSdot =
    KernelOf<LaneTile<Sdot>, kNeonSdotBlocking>({EncodeBytes,
                                                 /*lowest_left=*/-128,
                                                 /*highest_left=*/127,
                                                 kHighestByte,
                                                 /*pairs_in_16_bits=*/false,
                                                 {kMultiplyToBytes<LaneTile<Sdot>>, ConvolveDepthwise<DotLanes>}});
extern const BlockKernel kSdotInt8Blocks = BlockKernelOf<SdotBlocks, 8>();
extern const BlockKernel kSdotInt4Blocks = BlockKernelOf<SdotBlocks, 4>();

}  // namespace torchrun::kernels
