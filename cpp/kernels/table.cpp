#include "kernels/table.h"

#include <sys/auxv.h>

#include <algorithm>

namespace torchrun::kernels {

// Weak, since a file is left out on another architecture, and where the compiler is older than its instructions.
#define TORCHRUN_WEAK extern __attribute__((weak, visibility("hidden")))
TORCHRUN_WEAK const VectorKernels kNeonVectors, kAvx512Vectors, kAvx2Vectors;
TORCHRUN_WEAK const GemmKernel kNeonFp32, kNeonFp16, kNeonRoundedFp16, kNeonBfmmla, kNeonRoundedBf16, kNeonSmmla,
    kNeonSdot, kNeonWidening, kAvx512Fp32, kAvx2Fp32, kAvx2RoundedFp16, kAvx512Bf16, kAvx2RoundedBf16, kAvx512Vnni,
    kAvx2Int8;
TORCHRUN_WEAK const BlockKernel kSmmlaInt8Blocks, kSmmlaInt4Blocks, kSdotInt8Blocks, kSdotInt4Blocks,
    kWideningInt8Blocks, kWideningInt4Blocks, kVnniInt8Blocks, kVnniInt4Blocks, kAvx2Int8Blocks, kAvx2Int4Blocks;

namespace {

constexpr Operation kGemm = Operation::kGemm, kBlocks = Operation::kBlockGemm, kVectors = Operation::kVectors;
constexpr Precision kFp32 = Precision::kFp32, kFp16 = Precision::kFp16, kBf16 = Precision::kBf16,
                    kInt8 = Precision::kInt8, kInt4 = Precision::kInt4;

// clang-format off
const Kernel kTable[] = {
    // name, operation, precision, needs, blocking, gemm, vectors, blocks
    {"neon",              kVectors, kFp32, "asimd",       nullptr, nullptr, &kNeonVectors},
    {"neon-fp32",         kGemm, kFp32, "asimd",       &kNeonFp32Blocking,     &kNeonFp32},
    {"neon-fp16",         kGemm, kFp16, "asimdhp",     &kNeonFp16Blocking,     &kNeonFp16},
    {"neon-rounded-fp16", kGemm, kFp16, "asimd",       &kNeonFp32Blocking,     &kNeonRoundedFp16},
    {"neon-bfmmla",       kGemm, kBf16, "bf16",        &kNeonBfmmlaBlocking,   &kNeonBfmmla},
    {"neon-rounded-bf16", kGemm, kBf16, "asimd",       &kNeonFp32Blocking,     &kNeonRoundedBf16},
    {"neon-smmla",        kGemm, kInt8, "i8mm",        &kNeonSmmlaBlocking,    &kNeonSmmla},
    {"neon-sdot",         kGemm, kInt8, "asimddp",     &kNeonSdotBlocking,     &kNeonSdot},
    {"neon-widening",     kGemm, kInt8, "asimd",       &kNeonWideningBlocking, &kNeonWidening},
    {"neon-smmla-blocks",     kBlocks, kInt8, "i8mm",        nullptr, nullptr, nullptr, &kSmmlaInt8Blocks},
    {"neon-sdot-blocks",      kBlocks, kInt8, "asimddp",     nullptr, nullptr, nullptr, &kSdotInt8Blocks},
    {"neon-widening-blocks",  kBlocks, kInt8, "asimd",       nullptr, nullptr, nullptr, &kWideningInt8Blocks},
    {"neon-smmla-int4",       kBlocks, kInt4, "i8mm",        nullptr, nullptr, nullptr, &kSmmlaInt4Blocks},
    {"neon-sdot-int4",        kBlocks, kInt4, "asimddp",     nullptr, nullptr, nullptr, &kSdotInt4Blocks},
    {"neon-widening-int4",    kBlocks, kInt4, "asimd",       nullptr, nullptr, nullptr, &kWideningInt4Blocks},

    {"avx512",            kVectors, kFp32, "avx512bw",    nullptr, nullptr, &kAvx512Vectors},
    {"avx2",              kVectors, kFp32, "avx2",        nullptr, nullptr, &kAvx2Vectors},
    {"avx512-fp32",       kGemm, kFp32, "avx512bw",    &kAvx512Fp32Blocking,   &kAvx512Fp32},
    {"avx2-fp32",         kGemm, kFp32, "avx2",        &kAvx2Fp32Blocking,     &kAvx2Fp32},
    {"avx2-rounded-fp16", kGemm, kFp16, "avx2",        &kAvx2Fp32Blocking,     &kAvx2RoundedFp16},
    {"avx512-bf16",       kGemm, kBf16, "avx512_bf16", &kAvx512Bf16Blocking,   &kAvx512Bf16},
    {"avx2-rounded-bf16", kGemm, kBf16, "avx2",        &kAvx2Fp32Blocking,     &kAvx2RoundedBf16},
    {"avx512-vnni",       kGemm, kInt8, "avx512_vnni", &kAvx512VnniBlocking,   &kAvx512Vnni},
    {"avx2-int8",         kGemm, kInt8, "avx2",        &kAvx2Int8Blocking,     &kAvx2Int8},
    {"avx512-vnni-blocks",    kBlocks, kInt8, "avx512_vnni", nullptr, nullptr, nullptr, &kVnniInt8Blocks},
    {"avx2-blocks",           kBlocks, kInt8, "avx2",        nullptr, nullptr, nullptr, &kAvx2Int8Blocks},
    {"avx512-vnni-int4",      kBlocks, kInt4, "avx512_vnni", nullptr, nullptr, nullptr, &kVnniInt4Blocks},
    {"avx2-int4",             kBlocks, kInt4, "avx2",        nullptr, nullptr, nullptr, &kAvx2Int4Blocks},
};
// clang-format on

// Whether the kernels that need this feature can run here. They may use the features that always come with it.
bool CpuHas(std::string_view feature) {
#ifdef __aarch64__
  // The bits of Linux's asm/hwcap.h, which old C libraries lack.
  const unsigned long first = getauxval(AT_HWCAP), second = getauxval(26 /* AT_HWCAP2 */);
  return feature == "asimd" || (feature == "asimdhp" && first >> 10 & 1) || (feature == "asimddp" && first >> 20 & 1) ||
         (feature == "i8mm" && second >> 13 & first >> 20 & 1) || (feature == "bf16" && second >> 14 & 1);
#else
  if (feature == "avx2") return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
    return false;
#if __GNUC__ >= 10
  if (feature == "avx512_bf16") return __builtin_cpu_supports("avx512bf16");
#endif
  return feature == "avx512bw" || (feature == "avx512_vnni" && __builtin_cpu_supports("avx512vnni"));
#endif
}

}  // namespace

std::vector<Kernel> AllKernels() { return {std::begin(kTable), std::end(kTable)}; }

const std::vector<Kernel>& UsableKernels() {
  static const std::vector<Kernel> usable = [] {
    std::vector<Kernel> found;
    for (const Kernel& kernel : kTable) {
      if ((kernel.gemm || kernel.vectors || kernel.blocks) && CpuHas(kernel.needs)) found.push_back(kernel);
    }
    return found;
  }();
  return usable;
}

const Blocking& BlockingToSave(Precision precision, const std::vector<std::string_view>& features) {
  const Blocking* any = nullptr;
  for (const Kernel& kernel : kTable) {
    if (!kernel.blocking || kernel.precision != precision ||
        8 * kernel.blocking->number_bytes != FactsOf(precision).weight_bits)
      continue;
    if (std::count(features.begin(), features.end(), kernel.needs)) return *kernel.blocking;
    if (!any) any = kernel.blocking;
  }
  return *any;
}

const Kernel* Select(Operation operation, Precision precision) {
  for (const Kernel& kernel : UsableKernels()) {
    if (kernel.operation == operation && kernel.precision == precision) return &kernel;
  }
  return nullptr;
}

}  // namespace torchrun::kernels
