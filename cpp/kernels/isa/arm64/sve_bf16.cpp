// Flags: -march=armv8.2-a+sve+bf16
#include "kernels/isa/arm64/scalable_tile.h"

namespace torchrun::kernels {
namespace {

struct SveBfdot : FloatSums {
  static TORCHRUN_INLINE void MultiplyAdd(svfloat32_t& sums, svfloat32_t weights, svfloat32_t left) {
    asm volatile("bfdot %0.s, %1.h, %2.h" : "+w"(sums) : "w"(weights), "w"(left));
  }
};

}  // namespace

extern const GemmKernel kSveBfdot = SveKernelOf<SveBfdot, kSveHalfBlocking>({EncodeScalableBfloats});

}  // namespace torchrun::kernels
