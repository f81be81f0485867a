#include "plan/derived_weights.h"

#include "kernels/table.h"

namespace torchrun::plan {

const kernels::Weights& DerivedWeights::InFp32(const kernels::Context& context, const kernels::Weights& matrix) {
  if (!matrix.kernel().encode) return matrix;
  const std::lock_guard lock(mutex_);
  if (!fp32_) fp32_.emplace(matrix.Repacked(context, *Select(kernels::Operation::kGemm)->gemm));
  return *fp32_;
}

const kernels::Winograd& DerivedWeights::Transformed(const kernels::Context& context, const kernels::Weights& matrix,
                                                     kernels::WinogradMethod method) {
  const std::lock_guard lock(mutex_);
  std::optional<kernels::Winograd>& transformed = transformed_[static_cast<int>(method)];
  const bool is_narrow = method == kernels::WinogradMethod::kNarrowTwoByTwo;
  if (!transformed) transformed.emplace(context, is_narrow ? matrix : InFp32(context, matrix), SideOf(method));
  was_used_[static_cast<int>(method)] = true;
  return *transformed;
}

bool DerivedWeights::WouldOverflow(const kernels::Weights& matrix) {
  const std::lock_guard lock(mutex_);
  if (!would_overflow_) would_overflow_ = matrix.WouldOverflow();
  return *would_overflow_;
}

size_t DerivedWeights::bytes() const {
  size_t bytes = fp32_ ? fp32_->panels().bytes() : 0;
  for (const std::optional<kernels::Winograd>& each : transformed_) bytes += each ? each->bytes() : 0;
  return bytes;
}

void DerivedWeights::Free() {
  for (std::optional<kernels::Winograd>& each : transformed_) each.reset();
  fp32_.reset();
}

void DerivedWeights::Restore(const kernels::Context& context, const kernels::Weights& matrix) {
  for (int method = 0; method < kMethods; ++method) {
    if (was_used_[method]) Transformed(context, matrix, static_cast<kernels::WinogradMethod>(method));
  }
}

}  // namespace torchrun::plan
