// The narrower numbers that SVE's and SME's kernels multiply. They share them, and so can stand in for each other.
#pragma once

#include "kernels/isa/arm64/scalable.h"
#include "kernels/isa/gemm_strips.h"

namespace torchrun::kernels {
namespace {

inline void EncodeScalableHalves(const float* from, int64_t count, const Encoding& encoding, void* to) {
  ForEachScalable(count, [=, factor = encoding.factor](int64_t at, int vector, svbool_t lanes) TORCHRUN_LAMBDA {
    const svfloat16_t halves = svcvt_f16_x(lanes, svmul_x(lanes, LoadLanes(lanes, from + at, vector), factor));
    svst1h_vnum(lanes, static_cast<uint16_t*>(to) + at, vector, svreinterpret_u32(halves));
  });
}

inline void EncodeScalableBytes(const float* from, int64_t count, const Encoding& given, void* to) {
  ForEachScalable(count, [=, e = given](int64_t at, int vector, svbool_t lanes) TORCHRUN_LAMBDA {
    const svfloat32_t x = svmul_x(lanes, LoadLanes(lanes, from + at, vector), e.factor);
    const svfloat32_t rounded = svadd_x(lanes, svmin_x(lanes, svmax_x(lanes, x, e.low), e.high), kRounder);
    svst1b_vnum(lanes, static_cast<int8_t*>(to) + at, vector, svadd_x(lanes, svreinterpret_s32(rounded), e.zero_point));
  });
}

// Each of a lane's two sums takes half of a slice. Rows are scaled to 16, so that it stays within fp16's range.
template <const Blocking& kBlocking>
constexpr Format ScalableHalves() {
  constexpr int kHighestLeft = 16;
  static_assert(kBlocking.slice_depth / 2 * kHighestLeft * kHighestHalf <= 32768);
  return {EncodeScalableHalves, /*lowest_left=*/-kHighestLeft, kHighestLeft, kHighestHalf};
}

constexpr Format kScalableBytes{EncodeScalableBytes, /*lowest_left=*/-128, /*highest_left=*/127, kHighestByte};

#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
inline void EncodeScalableBfloats(const float* from, int64_t count, const Encoding&, void* to) {
  ForEachScalable(count, [=](int64_t at, int vector, svbool_t lanes) TORCHRUN_LAMBDA {
    const svbfloat16_t rounded = svcvt_bf16_x(lanes, LoadLanes(lanes, from + at, vector));
    svst1h_vnum(lanes, static_cast<uint16_t*>(to) + at, vector, svreinterpret_u32(rounded));
  });
}
#endif

// A step of the depth is 32 bits: one float, two halves or four bytes.
constexpr int kStepBytes = 4;

template <const Blocking& kBlocking>
constexpr GemmKernel ScalableKernelOf(void (*multiply)(const GemmStrip&), Scaling scaling, Format f) {
  static_assert(kBlocking.interleave * kBlocking.number_bytes == kStepBytes);
  const Blocking& b = kBlocking;
  return {multiply,          f.encode,       b.number_bytes,  b.interleave,  b.depth_multiple,
          b.column_multiple, b.tile_rows,    b.panel_columns, b.slice_depth, scaling,
          f.lowest_left,     f.highest_left, f.highest_weight};
}

// start + what a vector of one row's sums stands for. It is the vector that comes `vector` after `column`.
template <Scaling kScaling>
TORCHRUN_INLINE svfloat32_t ScaledBack(const GemmStrip& s, int64_t row, int64_t column, int vector, svbool_t lanes,
                                       svfloat32_t sums) {
  const svbool_t all = AllLanes();
  const svfloat32_t start = LoadLanes(lanes, s.start.data + row * s.start.stride + column, vector);
  if constexpr (kScaling == Scaling::kNone) return svadd_x(all, start, sums);
  const Scale& scale = s.row_scales[row];
  if constexpr (kScaling == Scaling::kAffine)
    sums = svmla_x(all, sums, LoadLanes(lanes, s.column_sums + column, vector), scale.offset);
  return svmla_x(all, start, svmul_x(all, sums, scale.scale), LoadLanes(lanes, s.column_scales + column, vector));
}

}  // namespace
}  // namespace torchrun::kernels
