// Pooling and interpolation, one axis after another. Each output is a weighted sum of some inputs, or their largest.
#include <cmath>

#include "kernels/interpolation.h"
#include "plan/operators/copying.h"
#include "plan/operators/indexing.h"
#include "plan/operators/views.h"

namespace torchrun::plan::operators {
namespace {

// The inputs of one output: `count` of them from `first` on. Past either end of the axis, they repeat that end.
struct Taps {
  int64_t first, count, step = 1;
  double weights[4] = {1, 1, 1, 1};  // the last serves all further ones too
};

template <typename Number>
void Combine(const Taps& taps, bool takes_largest, const Number* line, int64_t size, int64_t inner,
             Number* __restrict__ to) {
  std::fill_n(to, inner, takes_largest ? -INFINITY : 0);
  for (int64_t tap = 0; tap < taps.count; ++tap) {
    const Number* const from = line + std::clamp<int64_t>(taps.first + tap * taps.step, 0, size - 1) * inner;
    const Number weight = taps.weights[std::min<int64_t>(tap, 3)];
    if (takes_largest) {
      for (int64_t i = 0; i < inner; ++i) to[i] = from[i] > to[i] || from[i] != from[i] ? from[i] : to[i];
    } else {
      for (int64_t i = 0; i < inner; ++i) to[i] += weight * from[i];
    }
  }
}

Held Resampled(const Op& op, Held x, int axis, int64_t outputs, const std::function<Taps(int64_t)>& taps_of,
               bool takes_largest = false) {
  Only(x.count() && outputs > 0);
  if (!x.HasNoGaps()) x = Clone(op, x);
  const int64_t size = x.sizes[axis], inner = size > 1 ? x.strides[axis] : 1, outer = x.count() / size / inner;
  // An axis of one item has no place in the layout, so it becomes the innermost.
  Tensor layout = x;
  for (int other = 0; other < x.rank(); ++other) {
    if (x.sizes[other] > 1 && x.strides[other] >= inner && other != axis)
      layout.strides[other] = x.strides[other] / size * outputs;
  }
  layout.strides[axis] = inner;
  layout.sizes[axis] = outputs;
  Only(AreWithin(layout.sizes));
  Held output = op.New({layout.count()}, x.type);
  output.sizes = layout.sizes;
  output.strides = layout.strides;
  const kernels::Array<Taps> taps(op.context(), outputs);
  for (int64_t place = 0; place < outputs; ++place) taps[place] = taps_of(place);
  WithRealType(x.type, [&](auto zero) {
    using Number = decltype(zero);
    ForEachBlock(op.context(), {outer}, {outputs}, (x.count() + output.count()) * kernels::kWorkPerNumber,
                 [&](kernels::Range lines, kernels::Range places) {
                   for (int64_t line = lines.begin; line < lines.end; ++line) {
                     for (int64_t place = places.begin; place < places.end; ++place)
                       Combine(taps[place], takes_largest, x.items<const Number>() + line * size * inner, size, inner,
                               output.items<Number>() + (line * outputs + place) * inner);
                   }
                 });
  });
  return output;
}

// Of a list with an item for each of the last `count` axes, or one for all.
int64_t ItemForAxis(const Axes& items, int count, int axis, int64_t otherwise) {
  Only(items.size() <= 1 || items.size() == count);
  const int64_t item = items.size() == 0 ? otherwise : items[items.size() == 1 ? 0 : axis];
  Only(item >= 0 && item <= kMostItems);
  return item;
}

template <int kAxes, bool kAverages>
void PoolWindows(Op& op) {
  enum { kInput, kWindow, kStride, kPadding, kRoundsUp, kDilation, kCountsPadding = kDilation, kDivisor };
  Held x = op.TensorAt(kInput);
  Only(x.rank() == kAxes + 1 || x.rank() == kAxes + 2);
  for (int axis = -kAxes; axis < 0; ++axis) {
    const auto read = [&](int input, int64_t otherwise) {
      return ItemForAxis(op.Integers(input), kAxes, axis, otherwise);
    };
    const int64_t size = x.sizes[axis], taps = read(kWindow, 0), padding = read(kPadding, 0);
    kernels::Span span{taps, read(kStride, taps), kAverages ? 1 : read(kDilation, 1), padding, padding};
    Only(taps && span.stride && span.dilation && padding <= taps / 2 && span.Outputs(size));
    if (op.Flag(kRoundsUp) && span.Outputs(size) * span.stride < size + padding) span.after += span.stride - 1;
    const auto taps_of = [&](int64_t place) {
      const int64_t start = place * span.stride - padding, step = span.dilation;
      const int64_t first = start < 0 ? start + kernels::RoundUp(-start, step) : start;
      const int64_t count = std::max<int64_t>(0, kernels::DivideUp(std::min(start + span.reach(), size) - first, step));
      if (!kAverages) return Taps{first, count, step};
      const int64_t counted = op.Flag(kCountsPadding) ? std::min(taps, size + padding - start) : count;
      const double weight = 1.0 / (!op.Has(kDivisor) ? counted : axis == -1 ? op.Integer(kDivisor) : 1);
      return Taps{first, count, step, {weight, weight, weight, weight}};
    };
    x = Resampled(op, x, x.rank() + axis, span.Outputs(size), std::cref(taps_of), !kAverages);
  }
  op.Give(x);
}

template <int kAxes>
void PoolAdaptively(Op& op) {
  Held x = op.TensorAt(0);
  Only(x.rank() > kAxes);
  for (int axis = -kAxes; axis < 0; ++axis) {
    const int64_t size = x.sizes[axis], outputs = ItemForAxis(op.Integers(1), kAxes, axis, 0);
    x = Resampled(op, x, x.rank() + axis, outputs, [=](int64_t place) {
      const int64_t first = place * size / outputs, count = kernels::DivideUp((place + 1) * size, outputs) - first;
      return Taps{first, count, 1, {1.0 / count, 1.0 / count, 1.0 / count, 1.0 / count}};
    });
  }
  op.Give(x);
}

enum class Interpolation { kNearest, kNearestExact, kLinear, kCubic };

// Keys' cubic, with PyTorch's coefficient.
template <typename Number>
Number CubicWeight(Number distance) {
  constexpr Number a = -0.75;
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return ((a * distance - 5 * a) * distance + 8 * a) * distance - 4 * a;
}

// A `factor` of 0 was not given.
template <typename Number>
Held Interpolated(const Op& op, const Held& x, int axis, int64_t outputs, double factor, Interpolation how,
                  bool aligns) {
  const int64_t size = x.sizes[axis];
  const kernels::Resizing<Number> resizing(size, outputs, factor, aligns);
  const Number step = resizing.step;
  Only(size > 0 && step * outputs < 4. * kMostItems);
  // Some of PyTorch's kernels then ignore the factor, and some do not.
  Only(aligns || factor == 0 || (outputs != size && outputs != 2 * size) || factor * size == outputs);
  if (how < Interpolation::kLinear) {
    const double shift = how == Interpolation::kNearestExact ? 0.5 : 0;
    return Picked(op, x, axis, outputs, [&](int64_t place) {
      return std::min<int64_t>(static_cast<float>(step * (place + shift)), size - 1);
    });
  }
  const auto taps_of = [&](int64_t place) {
    const auto [below, t] = resizing.SourceOf(place, /*may_precede=*/how == Interpolation::kCubic);
    if (how == Interpolation::kLinear) return Taps{below, 2, outputs != size, {1 - t, t}};
    return Taps{below - 1, 4, 1, {CubicWeight(t + 1), CubicWeight(t), CubicWeight(1 - t), CubicWeight(2 - t)}};
  };
  return Resampled(op, x, axis, outputs, std::cref(taps_of));
}

template <int kAxes, Interpolation kHow>
void Upsample(Op& op) {
  enum { kInput, kSizes, kAligns, kFactors, kAfterSingleFactors = kFactors + 4 };
  Held x = op.TensorAt(kInput);
  Only(x.rank() == kAxes + 2 && op.Has(kSizes) != op.Has(kFactors));
  Only((op.Has(kSizes) ? op.Integers(kSizes).size() : op.ContainerAt(kFactors).Length()) == kAxes);
  for (int axis = -1; axis >= -kAxes; --axis) {
    const double factor = op.Has(kFactors) ? op.Items(kFactors)[kAxes + axis].AsNumber().value_or(0)
                                           : op.Real(kAfterSingleFactors + axis, 0);
    const double outputs = op.Has(kSizes) ? op.Integers(kSizes)[axis] : std::floor(x.sizes[axis] * factor);
    Only(outputs >= 1 && outputs <= kMostItems && factor >= 0);
    const auto along =
        x.type == Type::kFloat64 && kHow >= Interpolation::kLinear ? Interpolated<double> : Interpolated<float>;
    x = along(op, x, x.rank() + axis, outputs, factor, kHow, op.Flag(kAligns));
  }
  op.Give(x);
}

}  // namespace

Operators Resampling() {
  constexpr const char* kLargest = "self kernel_size stride padding ceil_mode dilation";
  constexpr const char* kMean = "self kernel_size stride padding ceil_mode count_include_pad divisor_override";
  constexpr const char* kGrown = "self|input output_size align_corners scale_factors scales_d scales_h scales_w|scales";
  using How = Interpolation;
  return {
      {"max_pool1d", kLargest, PoolWindows<1, false>},
      {"max_pool2d", kLargest, PoolWindows<2, false>},
      {"max_pool3d", kLargest, PoolWindows<3, false>},
      {"avg_pool1d", kMean, PoolWindows<1, true>},
      {"avg_pool2d", kMean, PoolWindows<2, true>},
      {"avg_pool3d", kMean, PoolWindows<3, true>},
      {"adaptive_avg_pool1d", "self output_size", PoolAdaptively<1>},
      {"adaptive_avg_pool2d", "self output_size", PoolAdaptively<2>},
      {"adaptive_avg_pool3d", "self output_size", PoolAdaptively<3>},
      {"upsample_nearest1d", kGrown, Upsample<1, How::kNearest>},
      {"upsample_nearest2d", kGrown, Upsample<2, How::kNearest>},
      {"upsample_nearest3d", kGrown, Upsample<3, How::kNearest>},
      {"_upsample_nearest_exact1d", kGrown, Upsample<1, How::kNearestExact>},
      {"_upsample_nearest_exact2d", kGrown, Upsample<2, How::kNearestExact>},
      {"upsample_linear1d", kGrown, Upsample<1, How::kLinear>},
      {"upsample_bilinear2d", kGrown, Upsample<2, How::kLinear>},
      {"upsample_trilinear3d", kGrown, Upsample<3, How::kLinear>},
      {"upsample_bicubic2d", kGrown, Upsample<2, How::kCubic>},
  };
}

}  // namespace torchrun::plan::operators
