// Flags: -march=armv8.2-a+fp16
// fp16 has 11 bits and ends at 65,504. Against drift, a short sum joins a second one, which ends with its slice of the
// depth. Against overflow, rows are scaled to 16 and columns to 8, so that a slice's products stay within range.
#include "kernels/isa/arm64/half_rows.h"
#include "kernels/isa/depthwise_strips.h"
#include "kernels/isa/encodings.h"
#include "kernels/isa/gemm_strips.h"

namespace torchrun::kernels {
namespace {

constexpr int kHighestLeft = 16;
constexpr int64_t kShortSumBytes = 2 * 128;
// With a tenth to spare, for a row that the layer before has rounded up.
static_assert(kNeonFp16Blocking.slice_depth * kHighestLeft * kHighestHalf * 1.1 < 65504);

struct HalfTile {
  static constexpr int kRows = 8, kVectors = 4, kVectorMultiple = 2;
  static constexpr Scaling kScaling = Scaling::kPeak;
  static constexpr bool kContinuesSums = false;

  template <int kLane, int R, int H>
  static TORCHRUN_INLINE void Step(Halves (&sums)[R][H], const float16x4_t (&left)[R], const char* weights) {
    TORCHRUN_UNROLL
    for (int j = 0; j < H; ++j) {
      const auto columns = Read<Halves>(weights + (kLane * H + j) * kVectorBytes);
      TORCHRUN_UNROLL
      for (int i = 0; i < R; ++i)
        asm volatile("fmla %0.8h, %1.8h, %2.h[%3]" : "+w"(sums[i][j]) : "w"(columns), "x"(left[i]), "i"(kLane));
    }
  }

  template <int kSets, int R, int H>
  static TORCHRUN_INLINE void Clear(Halves (&sets)[kSets][R][H]) {
    TORCHRUN_UNROLL
    for (int set = 0; set < kSets; ++set) {
      TORCHRUN_FOR_TILE(R, H) asm volatile("movi %0.2d, 0" : "=w"(sets[set][i][j]));  // GCC would copy a register
    }
  }

  // Into the first set.
  template <int kSets, int R, int H>
  static TORCHRUN_INLINE void Join(Halves (&sets)[kSets][R][H], const Halves* earlier) {
    TORCHRUN_UNROLL
    for (int set = 1; set < kSets; ++set) {
      TORCHRUN_FOR_TILE(R, H) sets[0][i][j] = vaddq_f16(sets[0][i][j], sets[set][i][j]);
    }
    if (!earlier) return;
    TORCHRUN_FOR_TILE(R, H) sets[0][i][j] = vaddq_f16(sets[0][i][j], earlier[i * H + j]);
  }

  template <int R, int H>
  static TORCHRUN_INLINE void SumHalves(const GemmStrip& s, const char* const* rows, const char* upcoming,
                                        Halves (&sums)[R][H]) {
    constexpr int kSets = SetsOfSums(R * H), kStepBytes = 4 * H * kVectorBytes;
    Halves sets[kSets][R][H], long_sums[R * H];
    const Halves* earlier = nullptr;
    Clear(sets);
    int64_t room = kShortSumBytes;
    const char *weights = s.panel, *starts[R];
    StartRun(rows, {}, starts);
    for (const Run* run = s.runs; run != s.runs + s.run_count; ++run) {
      int64_t at = run->offset;
      for (const int64_t end = at + run->length; at != end;) {
        if (!room) {
          Join(sets, earlier);
          TORCHRUN_FOR_TILE(R, H) long_sums[i * H + j] = sets[0][i][j];
          Clear(sets);
          earlier = long_sums;
          asm volatile("" : "+r"(earlier) : : "memory");  // the registers are for the short sums
          room = kShortSumBytes;
        }
        const int64_t stop = Lesser(end, at + room);
        room -= stop - at;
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
      }
    }
    Join(sets, earlier);
    TORCHRUN_FOR_TILE(R, H) sums[i][j] = sets[0][i][j];
  }

  template <int R, int V>
  static TORCHRUN_INLINE void Sum(const GemmStrip& s, const char* const* rows, const char* upcoming,
                                  Vec (&sums)[R][V]) {
    Halves halves[R][V / 2];
    SumHalves(s, rows, upcoming, halves);
    TORCHRUN_FOR_TILE(R, V / 2) {
      sums[i][2 * j] = vcvt_f32_f16(vget_low_f16(halves[i][j]));
      sums[i][2 * j + 1] = vcvt_high_f32_f16(halves[i][j]);
    }
  }
};

template <int R, int V>
__attribute__((noinline)) void MultiplyToHalves(const GemmStrip& given, int64_t row, int64_t end) {
  const GemmStrip s = given;
  constexpr int H = V / 2;
  const NarrowEnding e = *s.narrow;
  HalfWriter writer(s.low, s.high);
  const Halves residual_factor = SplatHalves(e.residual_factor);
  Halves factors[H], biases[H];
  TORCHRUN_UNROLL
  for (int j = 0; j < H; ++j) {
    const auto scaled = [&](const float* numbers, float factor) TORCHRUN_LAMBDA {
      return ToHalves(Load(numbers + 2 * j * kLanes) * factor, Load(numbers + (2 * j + 1) * kLanes) * factor);
    };
    factors[j] = scaled(s.column_scales, e.sum_factor);
    biases[j] = scaled(s.start.data, e.bias_factor);
  }
  const char* const starts = e.is_first ? reinterpret_cast<const char*>(biases) : e.output.data;
  const int64_t start_stride = e.is_first ? 0 : e.output.stride;
  const bool is_rectified = e.is_last && s.clamps && s.low >= 0 && s.high >= 0;
  for (int64_t number = 0; row < end; row += R, ++number) {
    Halves sums[R][H];
    HalfTile::SumHalves(s, s.rows + row, s.upcoming + (number & 3) * s.upcoming_quarter, sums);
    char* const output = e.output.data + row * e.output.stride;
    const auto finish = [&](auto adds, const auto& write) TORCHRUN_LAMBDA {
      const char *start = starts + row * start_stride,
                 *residual = adds ? e.residual.data + row * e.residual.stride : start;
      char* to = output;
      TORCHRUN_UNROLL
      for (int i = 0; i < R;
           ++i, start += start_stride, residual += adds ? e.residual.stride : 0, to += e.output.stride) {
        TORCHRUN_UNROLL
        for (int j = 0; j < H; ++j) {
          Halves sum = vfmaq_f16(Read<Halves>(start + j * kVectorBytes), sums[i][j], factors[j]);
          if (adds) sum = vfmaq_f16(sum, Read<Halves>(residual + j * kVectorBytes), residual_factor);
          write(sum, to + j * kVectorBytes);
        }
      }
    };
    const auto finish_last = [&](const auto& write)
                                 TORCHRUN_LAMBDA { e.residual.data ? finish(true, write) : finish(false, write); };
    if (!e.is_last) {
      finish(false, [](Halves x, char* to) TORCHRUN_LAMBDA { StoreHalves(to, x); });
    } else if (is_rectified) {
      finish_last([&](Halves x, char* to) TORCHRUN_LAMBDA { writer.Write<true, false>(x, to); });
    } else {
      finish_last([&](Halves x, char* to) TORCHRUN_LAMBDA { writer.Write<true>(x, to); });
    }
  }
  if (writer.peak() > e.peak) s.narrow->peak = writer.peak();
}

struct ToHalfRows {
  template <int kRows, int kVectors>
  static constexpr auto kMultiply = MultiplyToHalves<kRows, kVectors>;
};

struct HalfLanes : RealLanes<Halves, float16_t> {
  explicit HalfLanes(const DepthwiseStrip& s) : writer(s.low, s.high) {}

  static TORCHRUN_INLINE void MultiplyAdd(Halves& sums, Halves column, Halves taps) {
    sums = vfmaq_f16(sums, column, taps);
  }

  template <bool kClamps>
  TORCHRUN_INLINE void Finish(const DepthwiseStrip&, uint64_t, Halves sums, char* to) {
    writer.Write<kClamps>(sums, to);
  }

  float peak() const { return writer.peak(); }

  HalfWriter writer;
};

void EncodeFp16(const float* from, int64_t count, const Encoding& encoding, void* to) {
  EncodeWith(from, count, to, [factor = encoding.factor](Vec x) TORCHRUN_LAMBDA { return vcvt_f16_f32(x * factor); });
}

}  // namespace

extern const GemmKernel kNeonFp16 = KernelOf<HalfTile, kNeonFp16Blocking>(
    {EncodeFp16,
     /*lowest_left=*/-kHighestLeft,
     /*highest_left=*/kHighestLeft,
     kHighestHalf,
     /*pairs_in_16_bits=*/false,
     {MultiplyStrip<HalfTile, ToHalfRows>, ConvolveDepthwise<HalfLanes>, ActivateHalves, ScaleHalves}});

}  // namespace torchrun::kernels
