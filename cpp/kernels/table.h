// Every kernel, by operation, precision and the CPU features that it needs.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/precisions.h"
#include "kernels/isa/blockings.h"
#include "kernels/strips.h"

namespace torchrun::kernels {

// With fewer channels in a group, narrow numbers would be mostly padding.
constexpr int64_t kLeastNarrowGroup = 8;

enum class Operation {
  kGemm,       // serves linear layers, convolutions, recurrent layers and attention
  kBlockGemm,  // linear layers whose weights have a scale for each block
  kVectors,    // depthwise convolutions, pooling, norms, softmax, activations and arithmetic
};

struct Kernel {
  const char* name;
  Operation operation;
  Precision precision;
  const char* needs;         // CPU features, with commas between
  const Blocking* blocking;  // of a GEMM
  const GemmKernel* gemm = nullptr;
  const VectorKernels* vectors = nullptr;
  const BlockKernel* blocks = nullptr;
  // Makes `vectors` from another row's. It is called only on a CPU that has the features.
  const VectorKernels* (*derive_vectors)() = nullptr;

  // Whether it only rounds to its precision, and then computes in fp32.
  bool only_rounds() const {
    return blocking && precision != Precision::kFp32 && blocking->number_bytes == sizeof(float);
  }
};

// Of both architectures, whether or not their code is in this library.
std::vector<Kernel> AllKernels();
// Those that this CPU can run, with SVE's at any length.
std::vector<Kernel> RunnableKernels();
// Those that are worth running here, the best first. The first caller's length of SVE decides for all threads.
const std::vector<Kernel>& UsableKernels();
// The layout in which weights are saved for a CPU with these features: that of its best kernel which reads numbers of
// that precision. Where it has none, the CPU repacks any layout.
const Blocking& BlockingToSave(Precision precision, const std::vector<std::string_view>& features);
// Null on an x86 CPU without AVX2. Nothing is timed, so the choice is the same from run to run, and under QEMU.
const Kernel* Select(Operation operation, Precision precision = Precision::kFp32);

}  // namespace torchrun::kernels
