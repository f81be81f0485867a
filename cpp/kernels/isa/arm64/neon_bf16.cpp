// Flags: -march=armv8.2-a+bf16
#include "kernels/isa/arm64/matrix_tile.h"
#include "kernels/isa/encodings.h"

namespace torchrun::kernels {
namespace {

struct Bfmmla {
  using Sums = Vec;
  static constexpr Scaling kScaling = Scaling::kNone;

  static TORCHRUN_INLINE void MultiplyAdd(Vec& sums, uint8x16_t rows, uint8x16_t columns) {
    asm volatile("bfmmla %0.4s, %1.8h, %2.8h" : "+w"(sums) : "w"(rows), "w"(columns));
  }
};

void EncodeBf16(const float* from, int64_t count, const Encoding&, void* to) {
  EncodeWith(from, count, to, [](Vec x) TORCHRUN_LAMBDA { return vreinterpret_u16_bf16(vcvt_bf16_f32(x)); });
}

}  // namespace

extern const GemmKernel kNeonBfmmla = KernelOf<MatrixTile<Bfmmla>, kNeonBfmmlaBlocking>({EncodeBf16});

}  // namespace torchrun::kernels
