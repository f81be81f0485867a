// Flags: -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma
#include "kernels/isa/vector_kernels.h"
#include "kernels/isa/x86_64/broadcast_tile.h"

namespace torchrun::kernels {

extern const VectorKernels kAvx512Vectors = kVectorKernels;
extern const GemmKernel kAvx512Fp32 = KernelOf<BroadcastTile<Fma>, kAvx512Fp32Blocking>({/*encode=*/nullptr});

}  // namespace torchrun::kernels
