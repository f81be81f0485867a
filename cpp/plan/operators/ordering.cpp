// Extremes, top-k and sorting. A NaN counts as the largest number, and also as the smallest for min().
#include "plan/operators/copying.h"
#include "plan/operators/rows.h"

namespace torchrun::plan::operators {
namespace {

enum Gives { kValues = 1, kIndices = 2, kBoth = kValues | kIndices };

template <bool kLargest, Gives kGives>
void Extreme(Op& op) {
  if (op[0].AsContainer()) {  // Python's own max() and min(), of sizes
    const Axes sizes = op.Integers(0);
    Only(kGives == kBoth && sizes.size());
    return op.Give(Value(sizes[IndexOfExtreme(sizes.begin(), sizes.size(), kLargest)]));
  }
  const Held x = op.TensorAt(0);
  const Rows rows(op, x, AxesAt(op, 1, x), x.type);
  Only(rows.length() > 0);
  const Held values = rows.NewReduced(rows.type(), op.Flag(2)), indices = rows.NewReduced(Type::kInt64, op.Flag(2));
  WithComputingType(rows.type(), [&](auto zero) {
    using Number = decltype(zero);
    rows.ForEach<Number>([&](const Number* row, int64_t index) {
      values.items<Number>()[index] =
          row[indices.items<int64_t>()[index] = IndexOfExtreme(row, rows.length(), kLargest)];
    });
  });
  if (kGives & kValues) op.Give(Cast(op, values, x.type));
  if (kGives & kIndices && (kGives == kIndices || op.Has(1))) op.Give(indices);
}

// Of equal numbers, topk() takes those that PyTorch's does, since it calls the same algorithms.
template <typename Before>
void OrderFirst(int64_t* indices, int64_t length, int64_t count, const Before& before) {
  constexpr int64_t kLeastLengthPerItemForAHeap = 64;
  if (count * kLeastLengthPerItemForAHeap <= length)
    return std::partial_sort(indices, indices + count, indices + length, before);
  std::nth_element(indices, indices + count - 1, indices + length, before);
  std::sort(indices, indices + count - 1, before);
}

// With no `count`, all of them, and equal ones keep their order.
void GiveInOrder(Op& op, int64_t given_axis, bool descends, std::optional<int64_t> count, Gives gives) {
  const Held x = op.TensorAt(0);
  const Rows rows(op, x, 1 << WrappedAxis(given_axis, x.rank()), x.type);
  const int64_t length = rows.length(), kept = count.value_or(length);
  Require(kept >= 0 && kept <= length, "k is out of range");
  const Held all = rows.NewRows(Type::kInt64, length), keys = rows.NewRows(rows.type(), length);
  const Held values = rows.NewRows(rows.type(), kept), indices = rows.NewRows(Type::kInt64, kept);
  WithComputingType(rows.type(), [&](auto zero) {
    using Number = decltype(zero);
    rows.ForEach<Number>([&](const Number* given, int64_t index) {
      int64_t* const order = all.items<int64_t>() + index * length;
      std::iota(order, order + length, 0);
      // A sort leaves its range if the numbers change under it, as those of a caller or a file could.
      Number* const row = keys.items<Number>() + index * length;
      std::copy_n(given, length, row);
      const auto is_less = [](Number a, Number b) { return a < b || (a == a && b != b); };
      const auto before = [&](int64_t a, int64_t b) {
        return descends ? is_less(row[b], row[a]) : is_less(row[a], row[b]);
      };
      if (!count) std::stable_sort(order, order + length, before);
      if (count > 0) OrderFirst(order, length, kept, before);
      for (int64_t i = 0; i < kept; ++i)
        values.items<Number>()[index * kept + i] = row[indices.items<int64_t>()[index * kept + i] = order[i]];
    });
  });
  if (gives & kValues) op.Give(Cast(op, rows.Restored(values), x.type));
  op.Give(rows.Restored(indices));
}

}  // namespace

// clang-format off
Operators Ordering() {
  return {
    {"max", "self dim keepdim", Extreme<true, kBoth>},
    {"min", "self dim keepdim", Extreme<false, kBoth>},
    {"amax", "self dim keepdim", Extreme<true, kValues>},
    {"amin", "self dim keepdim", Extreme<false, kValues>},
    {"argmax", "self dim keepdim", Extreme<true, kIndices>},
    {"argmin", "self dim keepdim", Extreme<false, kIndices>},
    {"topk", "self k dim largest sorted", [](Op& op) {
      Only(op.Flag(4));  // otherwise their order is whatever PyTorch's algorithm leaves
      GiveInOrder(op, op.Integer(2), op.Flag(3), op.Integer(1), kBoth);
    }},
    {"sort", "self dim descending stable", [](Op& op) { GiveInOrder(op, op.Integer(1), op.Flag(2), {}, kBoth); }},
    {"argsort", "self dim descending stable", [](Op& op) { GiveInOrder(op, op.Integer(1), op.Flag(2), {}, kIndices); }},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
