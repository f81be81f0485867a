// The exponential, and the activations. Each passes NaN on, and is 0, 1 or x exactly where libtorch's is.
#pragma once

#include "kernels/isa/gelu.h"

namespace torchrun::kernels {
namespace {

// e^(kSign * x) * 2^kShift = power * (1 + excess). `power` is 0 where that is 2^-127.
struct Exponential {
  Vec power, excess;
  Vec mantissa;  // 1 + excess, which is ready as soon as `excess` is
};

// `power` is the power of two that is nearest to the result for `near`.
template <int kShift = 0, int kSign = 1>
TORCHRUN_INLINE Exponential SplitExp(Vec x, Vec near) {
  constexpr float kBiased = kRounder + 127 + kShift, s = kSign;
  static constexpr Vec kAddends[] = {kBiased - Vec{}, 0.499992316f - Vec{}, 0.041890137f - Vec{}};
  const Vec shifted = near * (s * 1.44269504f) + Addend(kAddends[0]), twos = shifted - kBiased;
  const Vec r = x - twos * (s * 0.693359375f) + twos * (s * 2.12194440e-4f), square = r * r;
  // Fitted for the least relative error in e^r, 1e-7. Its two halves do not wait for each other.
  const Vec series =
      (Addend(kAddends[1]) + r * (s * 0.166671144f)) + square * (Addend(kAddends[2]) + r * (s * 0.008312538f));
  return {As<Vec>(As<BitVec>(shifted) << 23), s * r + square * series, (1 + s * r) + square * series};
}

template <int kShift = 0>
TORCHRUN_INLINE Exponential SplitExp(Vec x) {
  return SplitExp<kShift>(x, x);
}

// e^-x. It is 0 above 88, and infinite only where a float cannot hold it: `power` stops at 2^127, and the series makes
// up the last doubling, with an error of up to 1e-4.
TORCHRUN_INLINE Vec ExpOfMinus(Vec x) {
  const Vec bounded = AtMost(x, Splat(88));
  const Exponential e = SplitExp<0, -1>(bounded, AtLeast(bounded, Splat(-88)));
  return e.power * e.mantissa;
}

// For x up to 60. It sinks through the denormal numbers, whose logarithm a model may take.
TORCHRUN_INLINE Vec ExpOfNegative(Vec x) {
  const Exponential e = SplitExp<32>(AtLeast(x, Splat(-110.2f)));
  return (e.power + e.power * e.excess) * 0x1p-32f;
}

// Exact near 0 too.
TORCHRUN_INLINE Vec ExpMinusOne(Vec x) {
  const Exponential e = SplitExp(Clamp(x, Splat(-20), Splat(20)));
  return (e.power - 1) + e.power * e.excess;
}

TORCHRUN_INLINE Vec Sigmoid(Vec x) { return Divide(Splat(1), 1 + ExpOfMinus(x)); }

// The power of two is infinite from -88.4 down, and 0 from 87.7 up.
TORCHRUN_INLINE Vec RoughSilu(Vec x) {
  constexpr float kBiased = kRounder + 127, kLog2OfE = 1.44269504f;
  static constexpr Vec kAddends[] = {kBiased - Vec{}, 0.242611498f - Vec{}, -0.693261027f - Vec{}, 1 - Vec{}};
  const Vec bounded = Clamp(x, Splat(-88.7f), Splat(88)), shifted = Addend(kAddends[0]) - bounded * kLog2OfE;
  const Vec r = (shifted - kBiased) + bounded * kLog2OfE;
  Vec mantissa = Splat(-0.0551717952f);  // becomes 2^-r
  TORCHRUN_FOR_VECTORS(3) mantissa = Addend(kAddends[j + 1]) + r * mantissa;
  return DivideRoughly(x, Addend(kAddends[3]) + As<Vec>(As<BitVec>(shifted) << 23) * mantissa);
}

// 1 + tanh(y) is 2 * sigmoid(2y). It is rounded in the same way.
TORCHRUN_INLINE Vec GeluTanh(Vec x) { return x * (0.5f + (Sigmoid(x * (1.59576912f + 0.07135482f * x * x)) - 0.5f)); }

TORCHRUN_INLINE Vec Tanh(Vec x) {
  const Vec grown = ExpMinusOne(x + x);
  return DivideFinite(grown, grown + 2);
}

// x * tanh(log(1 + e^x)), without the logarithm.
TORCHRUN_INLINE Vec Mish(Vec x) {
  const Vec e = ExpOfNegative(AtMost(x, Splat(20))), grown = e * (e + 2);
  return x * DivideFinite(grown, grown + 2);
}

TORCHRUN_INLINE Vec HardSigmoid(Vec x) { return Clamp(x + 3, Vec{}, Splat(6)) * (1.f / 6); }
// In libtorch's order, so that the same values overflow.
TORCHRUN_INLINE Vec HardSwish(Vec x) { return x * Clamp(x + 3, Vec{}, Splat(6)) * (1.f / 6); }

template <typename Function>
__attribute__((noinline)) void MapRows(In x, Out y, int64_t rows, int64_t columns, Function function) {
  for (; rows > 0; --rows, x.data += x.stride, y.data += y.stride)
    Fill(y.data, columns, [&](int64_t at, auto extent) TORCHRUN_LAMBDA { return function(Load(x.data + at, extent)); });
}

inline void Activate(In input, Out output, int64_t rows, int64_t columns, const Activation& activation) {
  const auto map = [&](auto function) { MapRows(input, output, rows, columns, function); };
  const float low = activation.low, high = activation.high, slope = activation.slope;
  switch (activation.kind) {
    case Activation::kNone:
      return map([](Vec x) TORCHRUN_LAMBDA { return x; });
    case Activation::kClamp:
      return map([=](Vec x) TORCHRUN_LAMBDA { return Clamp(x, Splat(low), Splat(high)); });
    case Activation::kLeakyRelu:
      return map([=](Vec x) TORCHRUN_LAMBDA { return x > 0 ? x : x * slope; });
    case Activation::kElu:
      return map([=](Vec x) TORCHRUN_LAMBDA { return x > 0 ? x : ExpMinusOne(x) * slope; });
    case Activation::kGelu:
      return GeluOfRows(input, output, rows, columns);
    case Activation::kGeluTanh:
      return map([](Vec x) TORCHRUN_LAMBDA { return GeluTanh(x); });
    case Activation::kSilu:
      if (activation.is_rough) return map([](Vec x) TORCHRUN_LAMBDA { return RoughSilu(x); });
      return map([](Vec x) TORCHRUN_LAMBDA { return Divide(x, 1 + ExpOfMinus(x)); });
    case Activation::kMish:
      return map([](Vec x) TORCHRUN_LAMBDA { return Mish(x); });
    case Activation::kSigmoid:
      return map([](Vec x) TORCHRUN_LAMBDA { return Sigmoid(x); });
    case Activation::kTanh:
      return map([](Vec x) TORCHRUN_LAMBDA { return Tanh(x); });
    case Activation::kHardSwish:
      return map([](Vec x) TORCHRUN_LAMBDA { return HardSwish(x); });
    case Activation::kHardSigmoid:
      return map([](Vec x) TORCHRUN_LAMBDA { return HardSigmoid(x); });
  }
}

}  // namespace
}  // namespace torchrun::kernels
