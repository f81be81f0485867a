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
  EncodeWith(from, count, to, [encoding = given](Vec x) TORCHRUN_LAMBDA {
    const Vec rounded = Clamp(x * encoding.factor, Splat(encoding.low), Splat(encoding.high)) + kRounder;
    return LowBytes(As<IntVec>(rounded) + encoding.zero_point);
  });
}

inline void DecodeBytes(const uint8_t* from, int64_t count, int zero_point, float scale, float* to) {
#ifdef __aarch64__
  for (; count >= 8; count -= 8, from += 8, to += 8) {
    const auto numbers = As<int16x8_t>(vsubl_u8(vld1_u8(from), vdup_n_u8(zero_point)));
    Store(to, vcvtq_f32_s32(vmovl_s16(vget_low_s16(numbers))) * scale);
    Store(to + kLanes, vcvtq_f32_s32(vmovl_high_s16(numbers)) * scale);
  }
#endif
  Fill(to, count, [=](int64_t at, auto extent) TORCHRUN_LAMBDA {
    uint8_t bytes[kLanes < 8 ? 8 : kLanes] = {};
    __builtin_memcpy(bytes, from + at, extent.lanes);
#if defined(__AVX512F__)
    const IntVec numbers = As<IntVec>(_mm512_maskz_cvtepu8_epi32(0xFFFF, Read<__m128i>(bytes)));
#elif defined(__AVX2__)
    const IntVec numbers = As<IntVec>(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(Read<int64_t>(bytes))));
#else
    const IntVec numbers = As<IntVec>(vmovl_u16(vget_low_u16(vmovl_u8(Read<uint8x8_t>(bytes)))));
#endif
    return __builtin_convertvector(numbers - zero_point, Vec) * scale;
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
