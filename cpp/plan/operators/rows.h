// A tensor as rows of adjacent numbers, for the operators that work along some of its axes.
#pragma once

#include "plan/operators/op.h"

namespace torchrun::plan::operators {

// A bit for each axis.
using AxisSet = unsigned;

// Those that this input lists. None, or an empty list, means all.
AxisSet AxesAt(const Op& op, size_t input, const Tensor& x);
inline AxisSet AxesFrom(int first, int rank) { return (1u << rank) - (1u << first); }

class Rows {
 public:
  // Each row has the items along `axes`, as a computing type.
  Rows(const Op& op, const Held& x, AxisSet axes, Type type);

  int64_t count() const { return count_; }
  int64_t length() const { return length_; }
  Type type() const { return items_.type; }

  // With an item for each row.
  Held NewReduced(Type type, bool keeps_axes) const;
  // With so many items for each row, which are adjacent. Restored() gives it the axes that `x` had.
  Held NewRows(Type type, int64_t length) const;
  Held Restored(const Held& rows) const;

  // Calls work(first number, row's index) on any thread.
  template <typename Number, typename Work>
  void ForEach(const Work& work) const {
    const auto some = [&](kernels::Range rows, kernels::Range) {
      for (int64_t row = rows.begin; row < rows.end; ++row) work(items_.items<const Number>() + row * length_, row);
    };
    if (count_) ForEachBlock(op_.context(), {count_}, {1}, items_.count() * kernels::kWorkPerNumber, some);
  }

 private:
  const Op& op_;
  const Axes sizes_;
  const AxisSet axes_;
  Axes order_;  // the other axes, and then `axes`
  Held items_;
  int64_t count_ = 1, length_ = 1;
};

// The sum of term(x[i]). Real numbers are added as float64, in lanes that a compiler can keep in vectors.
template <typename Number, typename Term>
auto SumOf(const Number* x, int64_t count, const Term& term) {
  constexpr int kLanes = 8;
  std::conditional_t<std::is_integral_v<Number>, int64_t, double> sums[kLanes] = {};
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) sums[lane] += term(x[i + lane]);
  }
  for (; i < count; ++i) sums[0] += term(x[i]);
  return std::accumulate(sums + 1, sums + kLanes, sums[0]);
}

template <typename Number>
auto SumOf(const Number* x, int64_t count) {
  return SumOf(x, count, [](Number item) { return item; });
}

struct Moments {
  double mean, squares;  // the second is the sum of the squared distances from the first
};

template <typename Number>
Moments MomentsOf(const Number* x, int64_t count) {
  const double mean = SumOf(x, count) / count;
  return {mean, 1.0 * SumOf(x, count, [=](Number item) { return (item - mean) * (item - mean); })};
}

// Of the first NaN, or else of the first of the largest, or the smallest. The row must not be empty.
template <typename Number>
int64_t IndexOfExtreme(const Number* x, int64_t count, bool largest) {
  int64_t best = 0;
  for (int64_t i = 1; i < count && x[best] == x[best]; ++i) {
    if (!(largest ? x[i] <= x[best] : x[i] >= x[best])) best = i;
  }
  return best;
}

Held SumAlong(const Op& op, const Held& x, AxisSet axes, bool keeps_axes);
// With `is_safe`, a row that is all minus infinity gives zeros, as in attention.
Held SoftmaxAlong(const Op& op, const Held& x, int axis, bool is_safe);

}  // namespace torchrun::plan::operators
