// How each GEMM micro-kernel cuts a matrix. The micro-kernels, their table and `torchpkg estimate` all read it here.
#pragma once

namespace torchrun::kernels {

struct Blocking {
  int number_bytes, tile_rows, panel_columns, slice_depth;
  double multiply_adds;  // for each arithmetic instruction of the inner loop
};

// clang-format off
inline constexpr Blocking  // number_bytes, tile_rows, panel_columns, slice_depth, multiply_adds
    kNeonFp32Blocking     {4, 4, 16,  384,  4},
    kNeonFp16Blocking     {2, 8, 16,  256,  8},
    kNeonBfmmlaBlocking   {2, 6, 16,  768, 16},
    kNeonSmmlaBlocking    {1, 6, 16, 1536, 32},
    kNeonSdotBlocking     {1, 4, 16, 1536, 16},
    kNeonWideningBlocking {1, 4, 16, 1536, 16 / 3.},
    kAvx512Fp32Blocking   {4, 6, 64,  512, 16},
    kAvx512Bf16Blocking   {2, 6, 64, 1024, 32},
    kAvx512VnniBlocking   {1, 6, 64, 2048, 64},
    kAvx2Fp32Blocking     {4, 6, 16,  256,  8},
    kAvx2Int8Blocking     {1, 5, 16, 1024, 32 / 3.};
// clang-format on

}  // namespace torchrun::kernels
