#include "kernels/table.h"

#include <algorithm>

#include "base/machine/cpu_features.h"
#include "base/text.h"

namespace torchrun::kernels {

// Weak, since a file is left out on another architecture, and where the compiler is older than its instructions.
#define TORCHRUN_WEAK extern __attribute__((weak, visibility("hidden")))
#define TORCHRUN_DERIVED_VECTORS(name, needs, code) TORCHRUN_WEAK const VectorKernels* code();
#define TORCHRUN_VECTORS(name, needs, code) TORCHRUN_WEAK const VectorKernels code;
#define TORCHRUN_GEMM(name, precision, needs, code, blocking) TORCHRUN_WEAK const GemmKernel code;
#define TORCHRUN_BLOCKS(name, precision, needs, code) TORCHRUN_WEAK const BlockKernel code;
#include "kernels/table_rows.h"

namespace {

const Kernel kTable[] = {
#define TORCHRUN_DERIVED_VECTORS(name, needs, code) \
  {name, Operation::kVectors, Precision::kFp32, needs, nullptr, nullptr, nullptr, nullptr, code},
#define TORCHRUN_VECTORS(name, needs, code) \
  {name, Operation::kVectors, Precision::kFp32, needs, nullptr, nullptr, &code},
#define TORCHRUN_GEMM(name, precision, needs, code, blocking) \
  {name, Operation::kGemm, Precision::precision, needs, &blocking, &code},
#define TORCHRUN_BLOCKS(name, precision, needs, code) \
  {name, Operation::kBlockGemm, Precision::precision, needs, nullptr, nullptr, nullptr, &code},
#include "kernels/table_rows.h"
};

template <typename Has>
bool HasAllFor(const Kernel& kernel, const Has& has) {
  const std::vector<std::string> needs = torchrun::Split(kernel.needs, ',');
  return std::all_of(needs.begin(), needs.end(), has);
}

std::vector<Kernel> KernelsOfThisCpu(bool has_wide_sve) {
  const auto has = [&](const std::string& feature) { return feature == "sve512" ? has_wide_sve : CpuHas(feature); };
  std::vector<Kernel> found;
  for (Kernel kernel : kTable) {
    if (!HasAllFor(kernel, has)) continue;
    if (kernel.derive_vectors) kernel.vectors = kernel.derive_vectors();
    if (kernel.gemm || kernel.vectors || kernel.blocks) found.push_back(kernel);
  }
  return found;
}

}  // namespace

std::vector<Kernel> AllKernels() { return {std::begin(kTable), std::end(kTable)}; }

std::vector<Kernel> RunnableKernels() { return KernelsOfThisCpu(CpuHas("sve")); }

const std::vector<Kernel>& UsableKernels() {
  static const std::vector<Kernel> usable = KernelsOfThisCpu(CpuHas("sve") && VectorLengths::OfThisThread().sve >= 512);
  return usable;
}

const Blocking& BlockingToSave(Precision precision, const std::vector<std::string_view>& features) {
  std::string listed = ",";
  for (const std::string_view each : features) listed.append(each).push_back(',');
  const auto has = [&](const std::string& feature) { return Contains(listed, "," + feature + ","); };
  const Kernel *best = nullptr, *commonest = nullptr;
  for (const Kernel& kernel : kTable) {
    if (!kernel.blocking || kernel.precision != precision ||
        8 * kernel.blocking->number_bytes != FactsOf(precision).weight_bits)
      continue;
    if (!best && HasAllFor(kernel, has)) best = &kernel;
    if (!commonest && StartsWith(kernel.name, "neon")) commonest = &kernel;
  }
  return *(best ? best : commonest)->blocking;
}

const Kernel* Select(Operation operation, Precision precision) {
  for (const Kernel& kernel : UsableKernels()) {
    if (kernel.operation == operation && kernel.precision == precision) return &kernel;
  }
  return nullptr;
}

}  // namespace torchrun::kernels
