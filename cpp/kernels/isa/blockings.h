// How each GEMM micro-kernel cuts a matrix. The micro-kernels, their table, saved plans and `torchpkg estimate` all
// read it here.
#pragma once

namespace torchrun::kernels {

struct Blocking {
  int number_bytes, tile_rows, panel_columns, slice_depth;
  int interleave, depth_multiple, column_multiple;  // as in GemmKernel
  double multiply_adds;                             // for each arithmetic instruction, at 512 bits if scalable
};

// clang-format off
inline constexpr Blocking
    kNeonFp32Blocking     {4, 4, 16,  384,   1, 1,  4,    4},
    kNeonFp16Blocking     {2, 8, 16,  384,   1, 4,  8,    8},
    kNeonBfmmlaBlocking   {2, 6, 16,  768,   4, 4,  4,   16},
    kNeonSmmlaBlocking    {1, 6, 16, 1536,   8, 8,  4,   32},
    kNeonSdotBlocking     {1, 4, 16, 1536,   4, 4,  4,   16},
    kNeonWideningBlocking {1, 4, 16, 1536,   2, 4,  8,   16 / 3.},
    kSveFp32Blocking      {4, 6, 64,  192,   1, 1,  4,   16},
    kSveHalfBlocking      {2, 6, 64,  384,   2, 2,  4,   32},
    kSveSdotBlocking      {1, 6, 64,  768,   4, 4,  4,   64},
    kSmeFp32Blocking      {4, 16, 64, 256,   1, 1,  4,  256},
    kSmeHalfBlocking      {2, 16, 64, 512,   2, 2,  4,  512},
    kSmeInt8Blocking      {1, 16, 64, 1024,  4, 4,  4, 1024},
    kAvx512Fp32Blocking   {4, 6, 64,  512,   1, 1, 16,   16},
    kAvx512Bf16Blocking   {2, 6, 64, 1024,   2, 2, 16,   32},
    kAvx512VnniBlocking   {1, 6, 64, 2048,   4, 4, 16,   64},
    kAvx2Fp32Blocking     {4, 6, 16,  256,   1, 1,  8,    8},
    kAvx2Int8Blocking     {1, 5, 16, 1024,   4, 4,  8,   32 / 3.};
// clang-format on

// The largest magnitudes among a filter's weights, once they are scaled.
constexpr int kHighestByte = 127, kHighestHalf = 8;

}  // namespace torchrun::kernels
