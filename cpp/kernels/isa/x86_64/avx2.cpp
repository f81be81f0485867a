// Flags: -mavx2 -mfma
#include "kernels/isa/vector_kernels.h"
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

constexpr GemmKernel kFp32 = KernelOf<BroadcastTile<Fma>, kAvx2Fp32Blocking>({/*encode=*/nullptr});

}  // namespace

extern const VectorKernels kAvx2Vectors = kVectorKernels;
extern const GemmKernel kAvx2Fp32 = kFp32;
extern const GemmKernel kAvx2RoundedFp16 = WithEncoding(kFp32, EncodeRounded<10>);
extern const GemmKernel kAvx2RoundedBf16 = WithEncoding(kFp32, EncodeRounded<7>);
extern const GemmKernel kAvx2Int8 = KernelOf<BroadcastTile<Maddubs>, kAvx2Int8Blocking>(
    {EncodeBytes, /*lowest_left=*/0, /*highest_left=*/127, kHighestByte});

}  // namespace torchrun::kernels
