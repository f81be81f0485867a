// Between floats and the narrower numbers that kernels multiply.
#pragma once

#include "kernels/isa/simd.h"

namespace torchrun::kernels {
namespace {

using ByteVec = uint8_t __attribute__((vector_size(kLanes)));
using ShortVec = uint16_t __attribute__((vector_size(2 * kLanes)));

// Stores the first `extent.lanes` numbers of each narrow(x), side by side.
template <typename Narrow>
TORCHRUN_INLINE void EncodeWith(const float* from, int64_t count, void* to, const Narrow& narrow) {
  ForEachVector(count, [=](int64_t at, auto extent, int) TORCHRUN_LAMBDA {
    const auto numbers = narrow(Load(from + at, extent));
    constexpr int kBytes = sizeof numbers / kLanes;
    __builtin_memcpy(static_cast<char*>(to) + at * kBytes, &numbers, extent.lanes * kBytes);
  });
}

TORCHRUN_INLINE ByteVec LowBytes(IntVec x) {
#if defined(__AVX512F__)
  return __builtin_convertvector(x, ByteVec);
#elif defined(__AVX2__)
  const __m256i each_half = _mm256_shuffle_epi8(As<__m256i>(x), _mm256_set1_epi32(0x0C080400));
  return As<ByteVec>(_mm256_permutevar8x32_epi32(each_half, _mm256_set1_epi64x(4ll << 32))[0]);
#else
  const uint8x16_t gathered = vqtbl1q_u8(As<uint8x16_t>(x), As<uint8x16_t>(vdupq_n_u32(0x0C080400)));
  return As<ByteVec>(As<BitVec>(gathered)[0]);
#endif
}

inline void EncodeBytes(const float* from, int64_t count, const Encoding& given, void* to) {
  const Encoding encoding = given;
  const auto round = [=](Vec x) TORCHRUN_LAMBDA {
    return As<IntVec>(Clamp(x * encoding.factor, Splat(encoding.low), Splat(encoding.high)) + kRounder);
  };
#ifdef __aarch64__
  const auto eight = [&](const float* first) TORCHRUN_LAMBDA {
    return As<uint8x16_t>(vuzp1q_u16(As<uint16x8_t>(round(Load(first))), As<uint16x8_t>(round(Load(first + 4)))));
  };
  for (; count >= 16; count -= 16, from += 16, to = static_cast<char*>(to) + 16) {
    const uint8x16_t bytes = vuzp1q_u8(eight(from), eight(from + 8)) + vdupq_n_u8(encoding.zero_point);
    __builtin_memcpy(to, &bytes, sizeof bytes);
  }
#endif
  EncodeWith(from, count, to, [=](Vec x) TORCHRUN_LAMBDA { return LowBytes(round(x) + encoding.zero_point); });
}

#ifdef __aarch64__
constexpr bool kLeftBytesHaveSigns = true;

inline void DecodeHalves(const void* from, int64_t count, float scale, float* to) {
  Fill(to, count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA {
    float16x4_t halves = {};
    __builtin_memcpy(&halves, static_cast<const uint16_t*>(from) + at, extent.lanes * sizeof(uint16_t));
    return vcvt_f32_f16(halves) * scale;
  });
}
#else
constexpr bool kLeftBytesHaveSigns = false;
constexpr decltype(VectorKernels::decode_halves) DecodeHalves = nullptr;
#endif

template <bool kHaveSigns = kLeftBytesHaveSigns, typename Extent = Whole>
TORCHRUN_INLINE IntVec LoadBytes(const void* from, Extent extent = {}) {
  uint8_t bytes[kLanes < 8 ? 8 : kLanes] = {};
  __builtin_memcpy(bytes, from, extent.lanes);
#if defined(__AVX512F__)
  return As<IntVec>(_mm512_maskz_cvtepu8_epi32(0xFFFF, Read<__m128i>(bytes)));
#elif defined(__AVX2__)
  return As<IntVec>(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(Read<int64_t>(bytes))));
#else
  return kHaveSigns ? As<IntVec>(vmovl_s16(vget_low_s16(vmovl_s8(Read<int8x8_t>(bytes)))))
                    : As<IntVec>(vmovl_u16(vget_low_u16(vmovl_u8(Read<uint8x8_t>(bytes)))));
#endif
}

template <bool kHaveSigns>
void DecodeBytes(const uint8_t* from, int64_t count, int zero_point, float scale, float* to) {
#ifdef __aarch64__
  for (; count >= 8; count -= 8, from += 8, to += 8) {
    const int16x8_t numbers = kHaveSigns ? vsubl_s8(Read<int8x8_t>(from), vdup_n_s8(zero_point))
                                         : As<int16x8_t>(vsubl_u8(vld1_u8(from), vdup_n_u8(zero_point)));
    Store(to, vcvtq_f32_s32(vmovl_s16(vget_low_s16(numbers))) * scale);
    Store(to + kLanes, vcvtq_f32_s32(vmovl_high_s16(numbers)) * scale);
  }
#endif
  Fill(to, count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA {
    return __builtin_convertvector(LoadBytes<kHaveSigns>(from + at, extent) - zero_point, Vec) * scale;
  });
}

// Floats with only the digits of a narrower format, for a CPU that has no arithmetic in it.
template <int kFractionBits>
void EncodeRounded(const float* from, int64_t count, const Encoding&, void* to) {
  constexpr uint32_t kDropped = 23 - kFractionBits, kLowBits = (1u << kDropped) - 1;
  Fill(static_cast<float*>(to), count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA {
    const Vec x = Load(from + at, extent);
    const BitVec bits = As<BitVec>(x);
    return x == x ? As<Vec>((bits + kLowBits / 2 + (bits >> kDropped & 1)) & ~kLowBits) : x;
  });
}

constexpr GemmKernel WithEncoding(GemmKernel kernel, Encode encode) {
  kernel.encode = encode;
  return kernel;
}

}  // namespace
}  // namespace torchrun::kernels
