// Other forms of a layer's weights. Each is made when an input first needs it, since each is larger than the weights.
#pragma once

#include <mutex>

#include "kernels/winograd.h"

namespace torchrun::plan {

// Any number of threads may use one at once. `context` must allocate memory that lasts.
class DerivedWeights {
 public:
  // The numbers that `matrix` stands for, on the fp32 kernel.
  const kernels::Weights& InFp32(const kernels::Context& context, const kernels::Weights& matrix);
  const kernels::Winograd& Transformed(const kernels::Context& context, const kernels::Weights& matrix,
                                       kernels::WinogradMethod method);

  // As `matrix` says, which reads all of it.
  bool WouldOverflow(const kernels::Weights& matrix);

  // These three must not run beside any other use.
  size_t bytes() const;
  void Free();
  // Makes again all that was freed.
  void Restore(const kernels::Context& context, const kernels::Weights& matrix);

 private:
  static constexpr int kMethods = static_cast<int>(kernels::WinogradMethod::kNarrowTwoByTwo) + 1;

  std::recursive_mutex mutex_;
  std::optional<kernels::Weights> fp32_;
  std::optional<kernels::Winograd> transformed_[kMethods];
  std::optional<bool> would_overflow_;
  bool was_used_[kMethods] = {};
};

}  // namespace torchrun::plan
