// Flags: -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mavx512bf16
#include "kernels/isa/encodings.h"
#include "kernels/isa/x86_64/broadcast_tile.h"

namespace torchrun::kernels {
namespace {

struct DotBf16 {
  using Sums = Vec;
  static constexpr Scaling kScaling = Scaling::kNone;
  static constexpr int kRows = 6;

  static TORCHRUN_INLINE void MultiplyAdd(Vec& sums, Vec weights, Vec left) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(left), "v"(weights));
  }
};

void EncodeBf16(const float* from, int64_t count, const Encoding&, void* to) {
  EncodeWith(from, count, to, [](Vec x) TORCHRUN_LAMBDA { return As<ShortVec>(_mm512_cvtneps_pbh(x)); });
}

}  // namespace

extern const GemmKernel kAvx512Bf16 = KernelOf<BroadcastTile<DotBf16>, kAvx512Bf16Blocking>({EncodeBf16});

}  // namespace torchrun::kernels
