// Flags: -march=armv8.2-a+fp16
// fp16 has 11 bits and ends at 65,504. Against drift, a sum of 32 products joins a second sum, which after 256 goes on
// in fp32. Against overflow, rows are scaled to 16 and columns to 8, so that 256 products stay within 32,768.
#include "kernels/isa/encodings.h"
#include "kernels/isa/gemm_strips.h"

namespace torchrun::kernels {
namespace {

constexpr int kHighestLeft = 16;
constexpr int64_t kShortSumBytes = 2 * 32;

struct HalfTile {
  static constexpr int kRows = 8, kVectors = 4, kVectorMultiple = 2;
  static constexpr Scaling kScaling = Scaling::kPeak;
  static constexpr bool kContinuesSums = false;

  template <int kLane, int R, int H>
  static TORCHRUN_INLINE void Step(float16x8_t (&sums)[R][H], const float16x4_t (&left)[R], const char* weights) {
    TORCHRUN_UNROLL
    for (int j = 0; j < H; ++j) {
      const auto columns = Read<float16x8_t>(weights + (kLane * H + j) * kVectorBytes);
      TORCHRUN_UNROLL
      for (int i = 0; i < R; ++i)
        asm volatile("fmla %0.8h, %1.8h, %2.h[%3]" : "+w"(sums[i][j]) : "w"(columns), "x"(left[i]), "i"(kLane));
    }
  }

  template <int R, int V>
  static TORCHRUN_INLINE void Sum(const GemmStrip& s, const char* const* rows, const char* upcoming,
                                  Vec (&sums)[R][V]) {
    constexpr int H = V / 2, kSets = SetsOfSums(R * H), kStepBytes = 4 * H * kVectorBytes;
    float16x8_t long_sums[R][H] = {};
    const char *weights = s.panel, *starts[R];
    StartRun(rows, {}, starts);
    for (const Run* run = s.runs; run != s.runs + s.run_count; ++run) {
      for (int64_t at = run->offset, end = at + run->length; at != end;) {
        float16x8_t sets[kSets][R][H] = {};
        const int64_t stop = Lesser(end, at + kSets * kShortSumBytes);
        do {
          float16x4_t left[R];
          TORCHRUN_UNROLL
          for (int i = 0; i < R; ++i) left[i] = Read<float16x4_t>(starts[i] + at);
          if constexpr (R > 2) PrefetchWeights(upcoming, kStepBytes);
          Step<0>(sets[0], left, weights);
          Step<1>(sets[1 % kSets], left, weights);
          Step<2>(sets[2 % kSets], left, weights);
          Step<3>(sets[3 % kSets], left, weights);
          weights += kStepBytes;
        } while ((at += 8) != stop);
        TORCHRUN_UNROLL
        for (int set = 0; set < kSets; ++set) {
          TORCHRUN_FOR_TILE(R, H) long_sums[i][j] = vaddq_f16(long_sums[i][j], sets[set][i][j]);
        }
        if constexpr (R * H > 8) asm volatile("" : "+m"(long_sums));  // the registers are for the short sums
      }
    }
    TORCHRUN_FOR_TILE(R, H) {
      sums[i][2 * j] = vcvt_f32_f16(vget_low_f16(long_sums[i][j]));
      sums[i][2 * j + 1] = vcvt_high_f32_f16(long_sums[i][j]);
    }
  }
};

void EncodeFp16(const float* from, int64_t count, const Encoding& encoding, void* to) {
  EncodeWith(from, count, to, [factor = encoding.factor](Vec x) TORCHRUN_LAMBDA { return vcvt_f16_f32(x * factor); });
}

}  // namespace

extern const GemmKernel kNeonFp16 = KernelOf<HalfTile, kNeonFp16Blocking>(
    {EncodeFp16, /*lowest_left=*/-kHighestLeft, /*highest_left=*/kHighestLeft, kHighestHalf});

}  // namespace torchrun::kernels
