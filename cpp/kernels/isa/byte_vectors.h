// What the tiles for weights in blocks and in groups share.
#pragma once

#include "kernels/isa/encodings.h"

namespace torchrun::kernels {
namespace {

using Bytes = uint8_t __attribute__((vector_size(kVectorBytes)));

constexpr int kLineBytes = 4 * kPanelColumns;

// Of 16 bytes, for LookUp.
TORCHRUN_INLINE Bytes TableOf(const int8_t* levels) {
  Bytes table = {};
  for (int at = 0; at < kVectorBytes; at += 16) __builtin_memcpy(reinterpret_cast<char*>(&table) + at, levels, 16);
  return table;
}

TORCHRUN_INLINE Bytes LookUp(Bytes table, Bytes indices) {
#if defined(__AVX512F__)
  return As<Bytes>(_mm512_shuffle_epi8(As<__m512i>(table), As<__m512i>(indices)));
#elif defined(__AVX2__)
  return As<Bytes>(_mm256_shuffle_epi8(As<__m256i>(table), As<__m256i>(indices)));
#else
  return vqtbl1q_u8(table, indices);
#endif
}

}  // namespace
}  // namespace torchrun::kernels
