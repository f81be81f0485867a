// Flags: -march=armv8-a
// What every ARM64 CPU has.
#include "kernels/isa/arm64/lane_tile.h"
#include "kernels/isa/block_tile.h"
#include "kernels/isa/byte_strips.h"
#include "kernels/isa/vector_kernels.h"

namespace torchrun::kernels {
namespace {

struct Fmla {
  using Sums = Vec;
  static constexpr Scaling kScaling = Scaling::kNone;

  template <int kLane>
  static TORCHRUN_INLINE void MultiplyAdd(Vec& sums, Vec weights, Vec left) {
    asm volatile("fmla %0.4s, %1.4s, %2.s[%3]" : "+w"(sums) : "w"(weights), "w"(left), "i"(kLane));
  }
};

// int8 without a dot product. Two products are summed in 16 bits, and neighbouring sums then in 32.
struct WideningTile {
  static constexpr int kRows = 4, kVectors = 4, kVectorMultiple = 2;
  static constexpr Scaling kScaling = Scaling::kAffine;
  static constexpr bool kContinuesSums = false;

  template <int R, int V>
  static TORCHRUN_INLINE void Sum(const GemmStrip& s, const char* const* rows, const char* upcoming,
                                  Vec (&sums)[R][V]) {
    int32x4_t whole[R][V] = {};
    const char *weights = s.panel, *starts[R];
    StartRun(rows, {}, starts);
    for (const Run* run = s.runs; run != s.runs + s.run_count; ++run) {
      for (int64_t at = run->offset; at != run->offset + run->length; at += 4, weights += V * kVectorBytes) {
        int8x16_t first[V / 2], second[V / 2];
        TORCHRUN_UNROLL
        for (int j = 0; j < V / 2; ++j) {
          first[j] = Read<int8x16_t>(weights + j * kVectorBytes);
          second[j] = Read<int8x16_t>(weights + (V / 2 + j) * kVectorBytes);
        }
        if constexpr (R > 2) PrefetchWeights(upcoming, V * kVectorBytes);
        TORCHRUN_UNROLL
        for (int i = 0; i < R; ++i) {
          const auto a = As<int8x16_t>(vdupq_n_s16(Read<int16_t>(starts[i] + at)));
          const auto b = As<int8x16_t>(vdupq_n_s16(Read<int16_t>(starts[i] + at + 2)));
          // Volatile, so that an in-order core has other work between a product and its use.
          int16x8_t pairs[V];
          TORCHRUN_UNROLL
          for (int j = 0; j < V / 2; ++j) {
            asm volatile("smull %0.8h, %1.8b, %2.8b" : "=w"(pairs[2 * j]) : "w"(first[j]), "w"(a));
            asm volatile("smull2 %0.8h, %1.16b, %2.16b" : "=w"(pairs[2 * j + 1]) : "w"(first[j]), "w"(a));
          }
          TORCHRUN_UNROLL
          for (int j = 0; j < V / 2; ++j) {
            asm volatile("smlal %0.8h, %1.8b, %2.8b" : "+w"(pairs[2 * j]) : "w"(second[j]), "w"(b));
            asm volatile("smlal2 %0.8h, %1.16b, %2.16b" : "+w"(pairs[2 * j + 1]) : "w"(second[j]), "w"(b));
          }
          TORCHRUN_UNROLL
          for (int j = 0; j < V; ++j) asm volatile("sadalp %0.4s, %1.8h" : "+w"(whole[i][j]) : "w"(pairs[j]));
        }
      }
    }
    TORCHRUN_FOR_TILE(R, V) sums[i][j] = vcvtq_f32_s32(whole[i][j]);
  }
};

// The same way, for block_tile.h. No number is -128, so two products fit.
struct WideningBlocks : RowByRow {
  using Left = int32x4_t;
  struct Sums {
    int32x4_t near, far;  // two for each of the first two columns, and of the last two
  };
  static constexpr int kRows = 4, kVectors = 2;

  static TORCHRUN_INLINE Left LoadLeft(const LeftBlock* row, int at) { return Read<Left>(row->numbers + at); }
  static TORCHRUN_INLINE Sums Start(const LeftBlock&) { return {IntVec{}, IntVec{}}; }
  static TORCHRUN_INLINE IntVec SumsOfRow(const Sums& sums, int) { return vpaddq_s32(sums.near, sums.far); }

  template <int kHalf>
  static TORCHRUN_INLINE void MultiplyAdd(Sums& sums, Bytes first, Bytes second, Left left) {
    const auto a = As<int8x16_t>(vdupq_laneq_s32(left, 2 * kHalf)),
               b = As<int8x16_t>(vdupq_laneq_s32(left, 2 * kHalf + 1));
    const auto v = As<int8x16_t>(first), w = As<int8x16_t>(second);
    sums.near =
        vpadalq_s16(sums.near, vmlal_s8(vmull_s8(vget_low_s8(v), vget_low_s8(a)), vget_low_s8(w), vget_low_s8(b)));
    sums.far = vpadalq_s16(sums.far, vmlal_high_s8(vmull_high_s8(v, a), w, b));
  }
};

constexpr GemmKernel kFp32 = KernelOf<LaneTile<Fmla>, kNeonFp32Blocking>({/*encode=*/nullptr});

}  // namespace

extern const VectorKernels kNeonVectors = kVectorKernels;
extern const GemmKernel kNeonFp32 = kFp32;
extern const GemmKernel kNeonRoundedFp16 = WithEncoding(kFp32, EncodeRounded<10>);
extern const GemmKernel kNeonRoundedBf16 = WithEncoding(kFp32, EncodeRounded<7>);
extern const GemmKernel kNeonWidening =
    KernelOf<WideningTile, kNeonWideningBlocking>({EncodeBytes,
                                                   /*lowest_left=*/-128,
                                                   /*highest_left=*/127,
                                                   kHighestByte,
                                                   /*pairs_in_16_bits=*/true,
                                                   {kMultiplyToBytes<WideningTile>, nullptr}});
extern const BlockKernel kWideningInt8Blocks = BlockKernelOf<WideningBlocks, 8>();
extern const BlockKernel kWideningInt4Blocks = BlockKernelOf<WideningBlocks, 4>();

}  // namespace torchrun::kernels
