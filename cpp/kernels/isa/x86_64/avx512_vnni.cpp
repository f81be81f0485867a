// Flags: -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mavx512vnni
#include "kernels/isa/byte_strips.h"
#include "kernels/isa/x86_64/broadcast_blocks.h"
#include "kernels/isa/x86_64/broadcast_tile.h"

namespace torchrun::kernels {
namespace {

struct Vnni {
  using Sums = IntVec;
  static constexpr Scaling kScaling = Scaling::kAffine;
  static constexpr int kRows = 6;

  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, Vec weights, Vec left) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(left), "v"(weights));
  }
};

// One operand has no sign. Here that is the weights, so that they need no sums of their own.
struct VnniBlocks : BroadcastBlocks {
  static constexpr int kRows = 8, kWeightOffset = 128;

  static TORCHRUN_INLINE IntVec Start(const LeftBlock& row) { return row.start + IntVec{}; }

  template <int kHalf>
  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, Bytes first, Bytes second, Left left) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(first), "v"(Broadcast(left, 2 * kHalf)));
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(second), "v"(Broadcast(left, 2 * kHalf + 1)));
  }
};

}  // namespace

extern const GemmKernel kAvx512Vnni =
    KernelOf<BroadcastTile<Vnni>, kAvx512VnniBlocking>({EncodeBytes,
                                                        /*lowest_left=*/0,
                                                        /*highest_left=*/255,
                                                        kHighestByte,
                                                        /*pairs_in_16_bits=*/false,
                                                        {kMultiplyToBytes<BroadcastTile<Vnni>>, nullptr}});
extern const BlockKernel kVnniInt8Blocks = BlockKernelOf<VnniBlocks, 8>();
extern const BlockKernel kVnniInt4Blocks = BlockKernelOf<VnniBlocks, 4>();

}  // namespace torchrun::kernels
