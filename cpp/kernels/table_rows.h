// The rows of the table, the best first. table.cpp reads them twice: to declare their code, and to list them.
//
// A row has its name, its precision, the CPU features that it needs, and the constant that its file defines.
// "sve512" is SVE of at least 512 bits. With fewer, the cores that are modelled multiply as fast with NEON.

// clang-format off
TORCHRUN_DERIVED_VECTORS("sve", "sve512", SveVectors)
TORCHRUN_VECTORS("neon",   "asimd",    kNeonVectors)
TORCHRUN_VECTORS("avx512", "avx512bw", kAvx512Vectors)
TORCHRUN_VECTORS("avx2",   "avx2",     kAvx2Vectors)

TORCHRUN_GEMM("sme-fp32",          kFp32, "sme,sve2",       kSmeFp32,         kSmeFp32Blocking)
TORCHRUN_GEMM("sve-fp32",          kFp32, "sve512",         kSveFp32,         kSveFp32Blocking)
TORCHRUN_GEMM("neon-fp32",         kFp32, "asimd",          kNeonFp32,        kNeonFp32Blocking)
TORCHRUN_GEMM("sme-fp16",          kFp16, "sme,sve2",       kSmeFp16,         kSmeHalfBlocking)
TORCHRUN_GEMM("sve-fp16",          kFp16, "sve512",         kSveFp16,         kSveHalfBlocking)
TORCHRUN_GEMM("neon-fp16",         kFp16, "asimdhp",        kNeonFp16,        kNeonFp16Blocking)
TORCHRUN_GEMM("neon-rounded-fp16", kFp16, "asimd",          kNeonRoundedFp16, kNeonFp32Blocking)
TORCHRUN_GEMM("sme-bf16",          kBf16, "sme,sve2",       kSmeBf16,         kSmeHalfBlocking)
TORCHRUN_GEMM("sve-bfdot",         kBf16, "sve512,svebf16", kSveBfdot,        kSveHalfBlocking)
TORCHRUN_GEMM("sve-rounded-bf16",  kBf16, "sve512",         kSveRoundedBf16,  kSveFp32Blocking)
TORCHRUN_GEMM("neon-bfmmla",       kBf16, "bf16",           kNeonBfmmla,      kNeonBfmmlaBlocking)
TORCHRUN_GEMM("neon-rounded-bf16", kBf16, "asimd",          kNeonRoundedBf16, kNeonFp32Blocking)
TORCHRUN_GEMM("sme-int8",          kInt8, "sme,sve2",       kSmeInt8,         kSmeInt8Blocking)
TORCHRUN_GEMM("sve-sdot",          kInt8, "sve512",         kSveSdot,         kSveSdotBlocking)
TORCHRUN_GEMM("neon-smmla",        kInt8, "i8mm",           kNeonSmmla,       kNeonSmmlaBlocking)
TORCHRUN_GEMM("neon-sdot",         kInt8, "asimddp",        kNeonSdot,        kNeonSdotBlocking)
TORCHRUN_GEMM("neon-widening",     kInt8, "asimd",          kNeonWidening,    kNeonWideningBlocking)

TORCHRUN_GEMM("avx512-fp32",       kFp32, "avx512bw",       kAvx512Fp32,      kAvx512Fp32Blocking)
TORCHRUN_GEMM("avx2-fp32",         kFp32, "avx2",           kAvx2Fp32,        kAvx2Fp32Blocking)
TORCHRUN_GEMM("avx2-rounded-fp16", kFp16, "avx2",           kAvx2RoundedFp16, kAvx2Fp32Blocking)
TORCHRUN_GEMM("avx512-bf16",       kBf16, "avx512_bf16",    kAvx512Bf16,      kAvx512Bf16Blocking)
TORCHRUN_GEMM("avx2-rounded-bf16", kBf16, "avx2",           kAvx2RoundedBf16, kAvx2Fp32Blocking)
TORCHRUN_GEMM("avx512-vnni",       kInt8, "avx512_vnni",    kAvx512Vnni,      kAvx512VnniBlocking)
TORCHRUN_GEMM("avx2-int8",         kInt8, "avx2",           kAvx2Int8,        kAvx2Int8Blocking)

TORCHRUN_BLOCKS("sve-sdot-blocks",      kInt8, "sve512",      kSveInt8Blocks)
TORCHRUN_BLOCKS("neon-smmla-blocks",    kInt8, "i8mm",        kSmmlaInt8Blocks)
TORCHRUN_BLOCKS("neon-sdot-blocks",     kInt8, "asimddp",     kSdotInt8Blocks)
TORCHRUN_BLOCKS("neon-widening-blocks", kInt8, "asimd",       kWideningInt8Blocks)
TORCHRUN_BLOCKS("sve-sdot-int4",        kInt4, "sve512",      kSveInt4Blocks)
TORCHRUN_BLOCKS("neon-smmla-int4",      kInt4, "i8mm",        kSmmlaInt4Blocks)
TORCHRUN_BLOCKS("neon-sdot-int4",       kInt4, "asimddp",     kSdotInt4Blocks)
TORCHRUN_BLOCKS("neon-widening-int4",   kInt4, "asimd",       kWideningInt4Blocks)

TORCHRUN_BLOCKS("avx512-vnni-blocks",   kInt8, "avx512_vnni", kVnniInt8Blocks)
TORCHRUN_BLOCKS("avx2-blocks",          kInt8, "avx2",        kAvx2Int8Blocks)
TORCHRUN_BLOCKS("avx512-vnni-int4",     kInt4, "avx512_vnni", kVnniInt4Blocks)
TORCHRUN_BLOCKS("avx2-int4",            kInt4, "avx2",        kAvx2Int4Blocks)
// clang-format on

#undef TORCHRUN_DERIVED_VECTORS
#undef TORCHRUN_VECTORS
#undef TORCHRUN_GEMM
#undef TORCHRUN_BLOCKS
