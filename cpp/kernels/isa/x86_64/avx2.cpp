// Flags: -mavx2 -mfma
#include "kernels/isa/vector_kernels.h"
#include "kernels/isa/x86_64/broadcast_blocks.h"
#include "kernels/isa/x86_64/broadcast_tile.h"

namespace torchrun::kernels {
namespace {

// Its pairs of products saturate in 16 bits, so the left numbers have 7 bits.
struct Maddubs {
  using Sums = IntVec;
  static constexpr Scaling kScaling = Scaling::kAffine;
  static constexpr int kRows = 5;

  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, Vec weights, Vec left) {
    const __m256i pairs = _mm256_maddubs_epi16(As<__m256i>(left), As<__m256i>(weights));
    sums += As<IntVec>(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    asm("" : "+x"(sums));  // or GCC regroups the sums of several steps, and runs out of registers
  }
};

// The left numbers give their signs to the weights, and so keep all 8 bits.
struct MaddubsBlocks : BroadcastBlocks {
  static constexpr int kRows = 4;

  template <int kHalf>
  static TORCHRUN_INLINE void MultiplyAdd(IntVec& sums, Bytes first, Bytes second, Left left) {
    TORCHRUN_UNROLL
    for (int i = 0; i < 2; ++i) {
      const auto numbers = As<__m256i>(Broadcast(left, 2 * kHalf + i));
      Maddubs::MultiplyAdd(sums, As<Vec>(_mm256_sign_epi8(As<__m256i>(i ? second : first), numbers)),
                           As<Vec>(_mm256_abs_epi8(numbers)));
    }
  }
};

constexpr GemmKernel kFp32 = KernelOf<BroadcastTile<Fma>, kAvx2Fp32Blocking>({/*encode=*/nullptr});

}  // namespace

extern const VectorKernels kAvx2Vectors = kVectorKernels;
extern const GemmKernel kAvx2Fp32 = kFp32;
extern const GemmKernel kAvx2RoundedFp16 = WithEncoding(kFp32, EncodeRounded<10>);
extern const GemmKernel kAvx2RoundedBf16 = WithEncoding(kFp32, EncodeRounded<7>);
extern const GemmKernel kAvx2Int8 = KernelOf<BroadcastTile<Maddubs>, kAvx2Int8Blocking>(
    {EncodeBytes, /*lowest_left=*/0, /*highest_left=*/127, kHighestByte});
extern const BlockKernel kAvx2Int8Blocks = BlockKernelOf<MaddubsBlocks, 8>();
extern const BlockKernel kAvx2Int4Blocks = BlockKernelOf<MaddubsBlocks, 4>();

}  // namespace torchrun::kernels
