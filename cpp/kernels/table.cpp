#include "kernels/table.h"

#include <sys/auxv.h>

namespace torchrun::kernels {

// Weak, since a file is left out where the compiler is older than its instructions.
#define TORCHRUN_WEAK extern __attribute__((weak, visibility("hidden")))
#ifdef __aarch64__
TORCHRUN_WEAK const VectorKernels kNeonVectors;
TORCHRUN_WEAK const ProductKernel kNeonFp32, kNeonFp16, kNeonRoundedFp16, kNeonBfmmla, kNeonRoundedBf16, kNeonSmmla,
    kNeonSdot, kNeonWidening;
#else
TORCHRUN_WEAK const VectorKernels kAvx512Vectors, kAvx2Vectors;
TORCHRUN_WEAK const ProductKernel kAvx512Fp32, kAvx2Fp32, kAvx2RoundedFp16, kAvx512Bf16, kAvx2RoundedBf16, kAvx512Vnni,
    kAvx2Int8;
#endif

namespace {

constexpr const char* kPrecisionNames[] = {"fp32", "fp16", "bf16", "int8"};
constexpr Operation kProduct = Operation::kProduct, kVectors = Operation::kVectors;
constexpr Precision kFp32 = Precision::kFp32, kFp16 = Precision::kFp16, kBf16 = Precision::kBf16,
                    kInt8 = Precision::kInt8;

// clang-format off
#ifdef __aarch64__
enum Feature : unsigned { kNeon = 0, kHasFp16 = 1, kHasDot = 2, kHasI8mm = 4, kHasBf16 = 8 };

const Kernel kTable[] = {
    {"neon",              kVectors, kFp32, kNeon,    nullptr, &kNeonVectors},
    {"neon-fp32",         kProduct, kFp32, kNeon,    &kNeonFp32},
    {"neon-fp16",         kProduct, kFp16, kHasFp16, &kNeonFp16},
    {"neon-rounded-fp16", kProduct, kFp16, kNeon,    &kNeonRoundedFp16},
    {"neon-bfmmla",       kProduct, kBf16, kHasBf16, &kNeonBfmmla},
    {"neon-rounded-bf16", kProduct, kBf16, kNeon,    &kNeonRoundedBf16},
    {"neon-smmla",        kProduct, kInt8, kHasI8mm, &kNeonSmmla},
    {"neon-sdot",         kProduct, kInt8, kHasDot,  &kNeonSdot},
    {"neon-widening",     kProduct, kInt8, kNeon,    &kNeonWidening},
};

unsigned CpuFeatures() {
  // The bits of Linux's asm/hwcap.h, which old C libraries lack: ASIMDHP and ASIMDDP; I8MM and BF16.
  const unsigned long first = getauxval(AT_HWCAP), second = getauxval(26 /* AT_HWCAP2 */);
  return (first >> 10 & 1) * kHasFp16 | (first >> 20 & 1) * kHasDot |
         (second >> 13 & 1) * kHasI8mm | (second >> 14 & 1) * kHasBf16;
}
#else
enum Feature : unsigned { kAvx2 = 1, kAvx512 = 2, kHasVnni = 4, kHasBf16 = 8 };

const Kernel kTable[] = {
    {"avx512",            kVectors, kFp32, kAvx512,            nullptr, &kAvx512Vectors},
    {"avx2",              kVectors, kFp32, kAvx2,              nullptr, &kAvx2Vectors},
    {"avx512-fp32",       kProduct, kFp32, kAvx512,            &kAvx512Fp32},
    {"avx2-fp32",         kProduct, kFp32, kAvx2,              &kAvx2Fp32},
    {"avx2-rounded-fp16", kProduct, kFp16, kAvx2,              &kAvx2RoundedFp16},
    {"avx512-bf16",       kProduct, kBf16, kAvx512 | kHasBf16, &kAvx512Bf16},
    {"avx2-rounded-bf16", kProduct, kBf16, kAvx2,              &kAvx2RoundedBf16},
    {"avx512-vnni",       kProduct, kInt8, kAvx512 | kHasVnni, &kAvx512Vnni},
    {"avx2-int8",         kProduct, kInt8, kAvx2,              &kAvx2Int8},
};

unsigned CpuFeatures() {
  unsigned features = 0;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) features |= kAvx2;
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    features |= kAvx512;
  if (__builtin_cpu_supports("avx512vnni")) features |= kHasVnni;
#if __GNUC__ >= 10
  if (__builtin_cpu_supports("avx512bf16")) features |= kHasBf16;
#endif
  return features;
}
#endif
// clang-format on

}  // namespace

const char* NameOf(Precision precision) { return kPrecisionNames[static_cast<int>(precision)]; }

std::optional<Precision> PrecisionNamed(std::string_view name) {
  for (Precision precision : {kFp32, kFp16, kBf16, kInt8}) {
    if (name == NameOf(precision)) return precision;
  }
  return std::nullopt;
}

const std::vector<Kernel>& UsableKernels() {
  static const std::vector<Kernel> usable = [features = CpuFeatures()] {
    std::vector<Kernel> found;
    for (const Kernel& kernel : kTable) {
      if ((kernel.product || kernel.vectors) && (kernel.needs & ~features) == 0) found.push_back(kernel);
    }
    return found;
  }();
  return usable;
}

const Kernel* Select(Operation operation, Precision precision) {
  for (const Kernel& kernel : UsableKernels()) {
    if (kernel.operation == operation && kernel.precision == precision) return &kernel;
  }
  return nullptr;
}

}  // namespace torchrun::kernels
