// Whether two answers are the same. The optimiser, --expect and all of torchpkg's Python ask this.
#pragma once

#include <cmath>
#include <string>

#include "base/values.h"

namespace torchrun {

// Sums in another order stay well below this share of a tensor's scale; a wrong rewrite does not.
constexpr double kUsualShare = 1e-4;

// In a model that was saved quantised, a last digit can tip a rounding, and that tips others. So any two engines differ
// by about as much as quantising cost, and this bound on the relative error catches only gross faults.
constexpr double kMostQuantisedError = 0.5;

// A real number may be off by the larger of `share` of its scale (see scales.h), and atol + rtol * |expected|.
struct Tolerance {
  double share = kUsualShare, rtol = 0, atol = 0;
  // `atol` is cut to this share of the scale, so that it does not pass anything in place of a tensor of tiny numbers.
  double most_atol_share = INFINITY;
};

// With either, it is numpy.allclose alone.
Tolerance ToleranceOfExpect(std::optional<double> rtol, std::optional<double> atol);

bool IsWhole(const torchrun_value& tensor);

class Comparison {
 public:
  explicit Comparison(Tolerance tolerance = {}) : tolerance_(tolerance) {}

  // Of any kinds. A container's items come in calls of their own.
  void Add(const torchrun_value& actual, const torchrun_value& expected);
  void Add(const torchrun_value* actual, int64_t count, const torchrun_value* expected, int64_t expected_count);

  // Kinds, shapes, whole numbers, strings, and where the NaNs and infinities are.
  bool same_structure() const { return mismatch_.empty() && !unequal_; }
  bool agrees() const { return same_structure() && !beyond_; }
  // Of the finite numbers.
  double max_abs() const { return max_abs_; }
  // That of the output which is furthest off: the norm of its error over its own, or the share of its whole numbers
  // that differ. Infinite where a shape or a NaN differs.
  double relative() const { return mismatch_.empty() && !non_finite_ ? relative_ : INFINITY; }
  std::string Detail() const;

  bool has_same_shapes() const { return mismatch_.empty(); }
  bool has_same_non_finite() const { return !non_finite_; }
  bool has_only_nans() const { return nans_ && nans_ == count_; }

 private:
  void AddTensor(const torchrun_value& actual, const torchrun_value& expected);

  Tolerance tolerance_;
  std::string mismatch_;
  size_t count_ = 0, unequal_ = 0, non_finite_ = 0, nans_ = 0, beyond_ = 0;
  double max_abs_ = 0, relative_ = 0;
};

}  // namespace torchrun
