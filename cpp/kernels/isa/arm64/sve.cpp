// Flags: -march=armv8.2-a+sve
// What every CPU with SVE has: products in fp32, fp16 and int8.
#include "kernels/isa/arm64/scalable_blocks.h"
#include "kernels/isa/arm64/scalable_tile.h"
#include "kernels/isa/encodings.h"

namespace torchrun::kernels {
namespace {

struct SveFmla : FloatSums {
  static TORCHRUN_INLINE void MultiplyAdd(svfloat32_t& sums, svfloat32_t weights, svfloat32_t left) {
    asm volatile("fmla %0.s, %3/m, %1.s, %2.s" : "+w"(sums) : "w"(weights), "w"(left), "Upl"(AllLanes()));
  }
};

// A lane has two sums, of the even and of the odd depths. Against drift, as in neon_fp16.cpp, a sum of 32 products
// joins a second sum, which after at most 256 goes on in fp32.
struct SveHalfFmla {
  static constexpr Scaling kScaling = Scaling::kPeak;
  static constexpr int kShortSteps = 32;

  static TORCHRUN_INLINE void MultiplyAdd(svfloat32_t& sums, svfloat32_t weights, svfloat32_t left) {
    asm volatile("fmla %0.h, %3/m, %1.h, %2.h" : "+w"(sums) : "w"(weights), "w"(left), "Upl"(AllLanes()));
  }

  static TORCHRUN_INLINE svfloat32_t Add(svfloat32_t a, svfloat32_t b) {
    return svreinterpret_f32(svadd_x(AllLanes(), svreinterpret_f16(a), svreinterpret_f16(b)));
  }

  static TORCHRUN_INLINE svfloat32_t ToFloats(svfloat32_t sums) {
    const svbool_t all = AllLanes();
    const svfloat16_t even = svreinterpret_f16(sums),
                      odd = svreinterpret_f16(svlsr_x(all, svreinterpret_u32(sums), 16));
    return svadd_x(all, svcvt_f32_x(all, even), svcvt_f32_x(all, odd));
  }
};

struct SveSdot {
  static constexpr Scaling kScaling = Scaling::kAffine;
  static constexpr int kShortSteps = 0;

  static TORCHRUN_INLINE void MultiplyAdd(svfloat32_t& sums, svfloat32_t weights, svfloat32_t left) {
    asm volatile("sdot %0.s, %1.b, %2.b" : "+w"(sums) : "w"(weights), "w"(left));
  }

  static TORCHRUN_INLINE svfloat32_t Add(svfloat32_t a, svfloat32_t b) {
    return svreinterpret_f32(svadd_x(AllLanes(), svreinterpret_s32(a), svreinterpret_s32(b)));
  }

  static TORCHRUN_INLINE svfloat32_t ToFloats(svfloat32_t sums) {
    return svcvt_f32_x(AllLanes(), svreinterpret_s32(sums));
  }
};

constexpr GemmKernel kFp32 = SveKernelOf<SveFmla, kSveFp32Blocking>({/*encode=*/nullptr});

}  // namespace

extern const GemmKernel kSveFp32 = kFp32;
extern const GemmKernel kSveRoundedBf16 = WithEncoding(kFp32, EncodeRounded<7>);
extern const GemmKernel kSveFp16 = SveKernelOf<SveHalfFmla, kSveHalfBlocking>(ScalableHalves<kSveHalfBlocking>());
extern const GemmKernel kSveSdot = SveKernelOf<SveSdot, kSveSdotBlocking>(kScalableBytes);
extern const BlockKernel kSveInt8Blocks = ScalableBlockKernelOf<SveSdot, 8>();
extern const BlockKernel kSveInt4Blocks = ScalableBlockKernelOf<SveSdot, 4>();

}  // namespace torchrun::kernels
