// Whether two answers are the same. The optimiser, --expect and all of torchpkg's Python ask this.
#pragma once

#include <string>

#include "common/values.h"

namespace torchrun {

// Sums in another order stay well below this share of a tensor's scale; a wrong rewrite does not.
constexpr double kUsualShare = 1e-4;

// A real number may be off by the larger of `share` of its scale, and atol + rtol * |expected|.
//
// The scale is the tensor's largest magnitude. But huge values that stand far apart from the rest, such as masked
// logits, have a scale of their own, and so hide no error in the others.
struct Tolerance {
  double share = kUsualShare, rtol = 0, atol = 0;
};

class Comparison {
 public:
  explicit Comparison(Tolerance tolerance = {}) : tolerance_(tolerance) {}

  // Of any kinds. A container's items come in calls of their own.
  void Add(const torchrun_value& actual, const torchrun_value& expected);
  void Add(const torchrun_value* actual, int64_t count, const torchrun_value* expected, int64_t expected_count);

  // Kinds, shapes, whole numbers, strings, and where the NaNs and infinities are.
  bool same_structure() const { return mismatch_.empty() && !unequal_; }
  bool agrees() const { return same_structure() && !beyond_; }
  // These two are of the finite numbers. `relative` is the norm of the error, over that of the answer.
  double max_abs() const { return max_abs_; }
  double relative() const;
  // Of the real numbers, times the share of the whole ones that are equal. 0 where a shape or a NaN differs.
  double cosine() const;
  std::string Detail() const;

  bool has_same_shapes() const { return mismatch_.empty(); }
  bool has_same_non_finite() const { return !non_finite_; }

 private:
  void AddTensor(const torchrun_value& actual, const torchrun_value& expected);

  Tolerance tolerance_;
  std::string mismatch_;
  size_t count_ = 0, unequal_ = 0, non_finite_ = 0, beyond_ = 0;
  double max_abs_ = 0, squared_error_ = 0, squared_size_ = 0, squared_actual_ = 0;
};

}  // namespace torchrun
