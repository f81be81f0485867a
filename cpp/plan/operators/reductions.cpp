// Operators that make one number of the items along some axes, and running sums.
#include <cmath>

#include "plan/operators/copying.h"
#include "plan/operators/rows.h"

namespace torchrun::plan::operators {
namespace {

// The inputs of all but the running ones start so.
enum { kSelf, kAxes, kKeepsAxes, kResultType };

// reduce(first number, count) gives a row's.
template <typename Reduce>
Held Reduced(const Op& op, const Held& x, AxisSet axes, bool keeps_axes, const Reduce& reduce) {
  const Rows rows(op, x, axes, x.type);
  const Held output = rows.NewReduced(rows.type(), keeps_axes);
  WithComputingType(rows.type(), [&](auto zero) {
    using Number = decltype(zero);
    rows.ForEach<Number>(
        [&](const Number* row, int64_t index) { output.items<Number>()[index] = reduce(row, rows.length()); });
  });
  return Cast(op, output, x.type);
}

template <typename Reduce>
Held Reduced(const Op& op, const Held& x, const Reduce& reduce) {
  return Reduced(op, x, AxesAt(op, kAxes, x), op.Flag(kKeepsAxes), reduce);
}

// Whole numbers are summed as int64, unless this input names a type.
Held ForSumming(const Op& op, size_t type) {
  const Held x = op.TensorAt(kSelf);
  return Cast(op, x, op.TypeAt(type, CategoryOf(x.type) < Category::kReal ? Type::kInt64 : x.type));
}

Held OnlyReals(const Held& x) {
  Only(IsReal(x.type));
  return x;
}

void Mean(Op& op) {
  op.Give(Reduced(op, OnlyReals(ForSumming(op, kResultType)),
                  [](const auto* row, int64_t count) { return 1.0 * SumOf(row, count) / count; }));
}

void Multiply(Op& op) {
  op.Give(Reduced(op, ForSumming(op, kResultType), [](const auto* row, int64_t count) {
    return std::accumulate(row, row + count, std::decay_t<decltype(*row)>{1}, std::multiplies<>());
  }));
}

template <bool kAll>
void Quantify(Op& op) {
  const Held x = op.TensorAt(kSelf);
  Only(!op.Has(kAxes) || op.Integers(kAxes).size());
  const Held truth = Reduced(op, Cast(op, x, Type::kBool), [](const auto* row, int64_t count) {
    return (std::find(row, row + count, !kAll) == row + count) == kAll;
  });
  op.Give(x.type == Type::kUint8 ? Cast(op, truth, x.type) : truth);
}

template <bool kRoots, bool kGivesMean>
void Variance(Op& op) {
  const Held x = OnlyReals(op.TensorAt(kSelf));
  const double correction = op.Real(3, 1);
  op.Give(Reduced(op, x, [&](const auto* row, int64_t count) {
    const double variance = MomentsOf(row, count).squares / std::max(0.0, count - correction);
    return kRoots ? std::sqrt(variance) : variance;
  }));
  if (!kGivesMean) return;
  // A running mean, as in PyTorch, where an infinity so gives NaN.
  op.Give(Reduced(op, x, [](const auto* row, int64_t count) {
    double mean = count ? 0 : NAN;
    for (int64_t i = 0; i < count; ++i) mean += (row[i] - mean) / (i + 1);
    return mean;
  }));
}

void Norm(Op& op) {
  const Held x = OnlyReals(ForSumming(op, kResultType));
  const double order = op.Real(4, 2);
  Only(x.count() && (order > 0 && std::isfinite(order)));
  op.Give(Reduced(op, x, [&](const auto* row, int64_t count) {
    using Number = std::decay_t<decltype(*row)>;
    if (order == 1) return 1.0 * SumOf(row, count, [](Number item) { return std::abs(item); });
    // The sum overflows where PyTorch's does.
    if (order == 2) return 1.0 * std::sqrt(Number(SumOf(row, count, [](Number item) { return item * item; })));
    return std::pow(Number(SumOf(row, count, [&](Number item) { return std::pow(std::abs(item), order); })), 1 / order);
  }));
}

void LogSumExp(Op& op) {
  const Held x = op.TensorAt(kSelf);
  Only(x.count());
  op.Give(Reduced(op, Cast(op, x, AsReal(x.type)), [](const auto* row, int64_t count) {
    const auto largest = row[IndexOfExtreme(row, count, true)], shift = std::isinf(largest) ? 0 : largest;
    return shift + std::log(SumOf(row, count, [=](auto item) { return std::exp(item - shift); }));
  }));
}

template <bool kMultiplies>
void Accumulate(Op& op) {
  const Held x = ForSumming(op, 2);
  const Rows rows(op, x, 1 << op.Axis(1, x), x.type);
  const Held output = rows.NewRows(rows.type(), rows.length());
  WithComputingType(rows.type(), [&](auto zero) {
    using Number = decltype(zero);
    rows.ForEach<Number>([&](const Number* row, int64_t index) {
      decltype(SumOf(row, 0)) total = kMultiplies;
      for (int64_t i = 0; i < rows.length(); ++i)
        output.items<Number>()[index * rows.length() + i] = total = kMultiplies ? total * row[i] : total + row[i];
    });
  });
  op.Give(Cast(op, rows.Restored(output), x.type));
}

}  // namespace

Held SumAlong(const Op& op, const Held& x, AxisSet axes, bool keeps_axes) {
  return Reduced(op, x, axes, keeps_axes, [](const auto* row, int64_t count) { return SumOf(row, count); });
}

// clang-format off
Operators Reductions() {
  return {
    {"sum", "self dim keepdim dtype", [](Op& op) {
      const Held x = ForSumming(op, kResultType);
      op.Give(SumAlong(op, x, AxesAt(op, kAxes, x), op.Flag(kKeepsAxes)));
    }},
    {"mean", "self dim keepdim dtype", Mean},
    {"prod", "self dim keepdim dtype", Multiply},
    {"any", "self dim keepdim", Quantify<false>},
    {"all", "self dim keepdim", Quantify<true>},
    {"var", "self dim keepdim correction|unbiased", Variance<false, false>},
    {"std", "self dim keepdim correction|unbiased", Variance<true, false>},
    {"var_mean", "self dim keepdim correction|unbiased", Variance<false, true>},
    {"std_mean", "self dim keepdim correction|unbiased", Variance<true, true>},
    {"norm", "self dim keepdim dtype p|ord", Norm},
    {"logsumexp", "self dim keepdim", LogSumExp},
    {"cumsum", "self dim dtype", Accumulate<false>},
    {"cumprod", "self dim dtype", Accumulate<true>},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
