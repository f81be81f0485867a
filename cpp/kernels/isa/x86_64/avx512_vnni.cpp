// Flags: -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mavx512vnni
#include "kernels/isa/encodings.h"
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

}  // namespace

extern const GemmKernel kAvx512Vnni = KernelOf<BroadcastTile<Vnni>, kAvx512VnniBlocking>(
    {EncodeBytes, /*lowest_left=*/0, /*highest_left=*/255, kHighestByte});

}  // namespace torchrun::kernels
