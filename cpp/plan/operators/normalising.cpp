// Softmax, and the norms.
#include <cmath>
#include <limits>

#include "plan/operators/copying.h"
#include "plan/operators/rows.h"
#include "plan/operators/views.h"

namespace torchrun::plan::operators {
namespace {

// change(from, to, count) writes a row's numbers.
template <typename Change>
Held WithRowsChanged(const Op& op, const Held& x, AxisSet axes, const Change& change) {
  const Rows rows(op, x, axes, x.type);
  const Held output = rows.NewRows(x.type, rows.length());
  WithRealType(x.type, [&](auto zero) {
    using Number = decltype(zero);
    if (rows.length() == 0) return;
    rows.ForEach<Number>([&](const Number* row, int64_t index) {
      change(row, output.items<Number>() + index * rows.length(), rows.length());
    });
  });
  return rows.Restored(output);
}

Held ForSoftmax(const Op& op) { return Cast(op, op.TensorAt(0), op.TypeAt(2, op.TensorAt(0).type)); }

void LogSoftmax(Op& op) {
  const Held x = ForSoftmax(op);
  op.Give(WithRowsChanged(op, x, 1 << op.Axis(1, x), [](const auto* from, auto* to, int64_t count) {
    const auto largest = from[IndexOfExtreme(from, count, true)];
    const decltype(largest) log = std::log(SumOf(from, count, [=](auto item) { return std::exp(item - largest); }));
    for (int64_t i = 0; i < count; ++i) to[i] = from[i] - largest - log;
  }));
}

// PyTorch's batch norms keep the variance in float64, and the others let it overflow.
Held Standardised(const Op& op, const Held& x, AxisSet axes, double epsilon, bool may_overflow = true) {
  return WithRowsChanged(op, x, axes, [&](const auto* from, auto* to, int64_t count) {
    const Moments moments = MomentsOf(from, count);
    using Number = std::decay_t<decltype(*to)>;
    const double variance = moments.squares / count;
    const Number mean = moments.mean, factor = 1 / std::sqrt((may_overflow ? Number(variance) : variance) + epsilon);
    for (int64_t i = 0; i < count; ++i) to[i] = (from[i] - mean) * factor;
  });
}

// Either of the two inputs may be None. `sizes` are those that they take, to broadcast against `x`.
Held ScaledAndShifted(const Op& op, const Held& x, size_t weight, size_t bias, const Axes& sizes) {
  const auto read = [&](size_t input, bool otherwise) {
    if (!op.Has(input)) return op.NumberAs(Value(otherwise), x.type);
    Only(op.TensorAt(input).type == x.type);
    return Reshaped(op, op.TensorAt(input), sizes);
  };
  if (!op.Has(bias)) return op.Has(weight) ? Product(op, x, read(weight, 1)) : x;
  const Held factors = read(weight, 1), addends = read(bias, 0);
  return MapReals(op, {&x, &factors, &addends},
                  [](auto item, auto factor, auto addend) { return item * factor + addend; });
}

AxisSet LastAxesOf(const Held& x, const Axes& sizes) {
  Only(sizes.size() && sizes.size() <= x.rank() && x.sizes.Last(sizes.size()) == sizes);
  return AxesFrom(x.rank() - sizes.size(), x.rank());
}

void NormaliseLayer(Op& op) {
  const Held x = op.TensorAt(0);
  const Axes sizes = op.Integers(1);
  op.Give(ScaledAndShifted(op, Standardised(op, x, LastAxesOf(x, sizes), op.Real(4)), 2, 3, sizes));
}

void NormaliseByRms(Op& op) {
  const Held x = op.TensorAt(0);
  const Axes sizes = op.Integers(1);
  const double epsilon = op.Real(
      3, x.type == Type::kFloat32 ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon());
  const Held y = WithRowsChanged(op, x, LastAxesOf(x, sizes), [&](const auto* from, auto* to, int64_t count) {
    const std::decay_t<decltype(*to)> squares = SumOf(from, count, [](auto item) { return item * item; }),
                                      factor = 1 / std::sqrt(squares / count + epsilon);
    for (int64_t i = 0; i < count; ++i) to[i] = from[i] * factor;
  });
  op.Give(ScaledAndShifted(op, y, 2, op.input_count(), sizes));
}

// Those of a number for each channel.
Axes ChannelSizes(const Held& x) {
  Only(x.rank() >= 2);
  Axes sizes{x.sizes[1]};
  while (sizes.size() + 1 < x.rank()) sizes.Append(1);
  return sizes;
}

void NormaliseGroups(Op& op) {
  const Held x = op.TensorAt(0);
  const Axes channels = ChannelSizes(x);
  const int64_t groups = op.Integer(1);
  Only(x.count() && groups > 0 && channels[0] % groups == 0);
  const Held y = Standardised(op, Reshaped(op, x, {x.sizes[0] * groups, -1}), 1 << 1, op.Real(4));
  op.Give(ScaledAndShifted(op, Reshaped(op, y, x.sizes), 2, 3, channels));
}

template <bool kEachImage>
void NormaliseChannels(Op& op) {
  enum { kInput, kWeight, kBias, kMean, kVariance, kMeasures, kEpsilon };
  const Held x = op.TensorAt(kInput);
  const Axes channels = ChannelSizes(x);
  const double epsilon = op.Real(kEpsilon);
  Held y;
  if (op.Flag(kMeasures)) {
    Only(!op.Has(kMean) && !op.Has(kVariance));  // it would update those
    y = Standardised(op, x, AxesFrom(2, x.rank()) | !kEachImage, epsilon, /*may_overflow=*/false);
  } else {
    const Held mean = Reshaped(op, op.TensorAt(kMean), channels),
               variance = Reshaped(op, op.TensorAt(kVariance), channels);
    Only(IsReal(x.type) && mean.type == x.type && variance.type == x.type);
    const Held factors = MapReals(op, {&variance}, [=](auto item) { return 1 / std::sqrt(item + epsilon); });
    y = MapReals(op, {&x, &mean, &factors},
                 [](auto item, auto middle, auto factor) { return (item - middle) * factor; });
  }
  op.Give(ScaledAndShifted(op, y, kWeight, kBias, channels));
}

}  // namespace

Held SoftmaxAlong(const Op& op, const Held& x, int axis, bool is_safe) {
  return WithRowsChanged(op, x, 1 << axis, [&](const auto* from, auto* to, int64_t count) {
    if constexpr (std::is_same_v<decltype(to), float*>) {
      kernels::SoftmaxRow row{from, to, count};
      row.hidden_gives_zeros = is_safe;
      op.context().vectors->softmax_row(row);
    } else {
      const double largest = from[IndexOfExtreme(from, count, true)];
      const double total = SumOf(from, count, [=](double item) { return std::exp(item - largest); });
      for (int64_t i = 0; i < count; ++i)
        to[i] = is_safe && largest == -INFINITY ? 0 : std::exp(from[i] - largest) / total;
    }
  });
}

// clang-format off
Operators Normalising() {
  return {
    {"softmax", "self dim dtype", [](Op& op) { op.Give(SoftmaxAlong(op, ForSoftmax(op), op.Axis(1, op.TensorAt(0)), false)); }},
    {"_safe_softmax", "self dim dtype", [](Op& op) { op.Give(SoftmaxAlong(op, ForSoftmax(op), op.Axis(1, op.TensorAt(0)), true)); }},
    {"log_softmax", "self dim dtype", LogSoftmax},
    {"layer_norm", "input normalized_shape weight bias eps", NormaliseLayer},
    {"rms_norm", "input normalized_shape weight eps", NormaliseByRms},
    {"group_norm", "input num_groups weight bias eps", NormaliseGroups},
    {"batch_norm", "input weight bias running_mean running_var training eps", NormaliseChannels<false>},
    {"instance_norm", "input weight bias running_mean running_var use_input_stats eps", NormaliseChannels<true>},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
