// Elementwise functions of one tensor.
#include <cmath>
#include <limits>

#include "plan/operators/copying.h"
#include "plan/operators/views.h"
#include "plan/views.h"

namespace torchrun::plan::operators {
namespace {

using VectorFunction = kernels::Activation::Kind;

template <typename Function>
void OfReals(Op& op, const Function& function) {
  const Held x = op.TensorAt(0);
  op.Give(MapReals(op, {&x}, function));
}

// PyTorch has these for no whole numbers.
template <typename Function>
void OfOnlyReals(Op& op, const Function& function) {
  Only(IsReal(op.TensorAt(0).type));
  OfReals(op, function);
}

template <typename Function>
void OfNumbers(Op& op, const Function& function) {
  const Held x = op.TensorAt(0);
  Only(x.type != Type::kBool);
  op.Give(Map(op, {&x}, function));
}

template <typename Function>
void Test(Op& op, const Function& function) {
  const Held x = op.TensorAt(0);
  op.Give(Map(op, {&x}, x.type, Type::kBool, function));
}

template <typename Function>
void Round(Op& op, const Function& function) {
  const Held x = op.TensorAt(0);
  Only(x.type != Type::kBool);
  op.Give(IsReal(x.type) ? MapReals(op, {&x}, function) : Clone(op, x));
}

// The vector kernels take float32, and `function` the other types.
template <typename Function>
Held Activated(const Op& op, const Held& x, VectorFunction kind, const Function& function) {
  if (x.type != Type::kFloat32 || x.count() == 0) return MapReals(op, {&x}, function);
  const Held y = op.NewLike(x, x.sizes, x.type);
  MapTo(op.context(), y, x, nullptr, nullptr, {kind});
  return y;
}

Held Sigmoid(const Op& op, const Held& x) {
  return Activated(op, x, VectorFunction::kSigmoid, [](auto v) { return 1 / (1 + std::exp(-v)); });
}

template <typename Function>
void Activate(Op& op, VectorFunction kind, const Function& function) {
  op.Give(Activated(op, op.TensorAt(0), kind, function));
}

void Gelu(Op& op) {
  const std::string_view approximation = op.Text(1, "none");
  if (approximation == "none")
    return Activate(op, VectorFunction::kGelu, [](auto x) { return x / 2 * (1 + std::erf(x * M_SQRT1_2)); });
  Only(approximation == "tanh");
  Activate(op, VectorFunction::kGeluTanh,
           [](auto x) { return x / 2 * (1 + std::tanh(M_2_SQRTPI * M_SQRT1_2 * (x + 0.044715 * x * x * x))); });
}

void Elu(Op& op, double alpha, double scale, double input_scale) {
  OfOnlyReals(op, [=](auto x) {
    using Number = decltype(x);
    return x > 0 ? x * Number(scale) : std::expm1(x * Number(input_scale)) * Number(alpha * scale);
  });
}

void Bound(Op& op, double low, double high) {
  Only(low <= high);
  OfOnlyReals(op, [=](auto x) { return std::clamp<decltype(x)>(x, low, high); });
}

void GatedLinearUnit(Op& op) {
  const Held x = op.TensorAt(0);
  const int axis = WrappedAxis(op.Integer(1, -1), x.rank());
  Only(x.rank() && x.sizes[axis] % 2 == 0 && IsReal(x.type));
  const int64_t half = x.sizes[axis] / 2;
  op.Give(Product(op, Narrowed(x, axis, 0, half), Sigmoid(op, Narrowed(x, axis, half, half))));
}

void NanToNumber(Op& op) {
  if (!IsReal(op.TensorAt(0).type)) return op.Give(Clone(op, op.TensorAt(0)));
  const double nan = op.Real(1, 0), above = op.Real(2, 0), below = op.Real(3, 0);
  OfReals(op, [=, has_above = op.Has(2), has_below = op.Has(3)](auto x) -> decltype(x) {
    constexpr auto kLargest = std::numeric_limits<decltype(x)>::max();
    if (std::isinf(x)) return x > 0 ? (has_above ? above : kLargest) : has_below ? below : -kLargest;
    return x == x ? x : nan;
  });
}

void BitwiseNot(Op& op) {
  const Held x = op.TensorAt(0);
  op.Give(MapWholes(op, {&x}, [flips = x.type == Type::kBool ? 1 : -1](int64_t v) { return v ^ flips; }));
}

}  // namespace

// clang-format off
Operators Functions() {
  return {
    {"neg", "self", [](Op& op) { OfNumbers(op, [](auto x) { return -x; }); }},
    {"abs", "self", [](Op& op) { OfNumbers(op, [](auto x) { return x > 0 ? x : 0 - x; }); }},
    {"sign", "self", [](Op& op) { OfNumbers(op, [](auto x) { return (x > 0) - (x < 0); }); }},
    {"square", "self", [](Op& op) { OfNumbers(op, [](auto x) { return x * x; }); }},
    {"reciprocal", "self", [](Op& op) { OfReals(op, [](auto x) { return 1 / x; }); }},
    {"sqrt", "self", [](Op& op) { OfReals(op, [](auto x) { return std::sqrt(x); }); }},
    {"rsqrt", "self", [](Op& op) { OfReals(op, [](auto x) { return 1 / std::sqrt(x); }); }},
    {"exp", "self", [](Op& op) { OfReals(op, [](auto x) { return std::exp(x); }); }},
    {"exp2", "self", [](Op& op) { OfReals(op, [](auto x) { return std::exp2(x); }); }},
    {"expm1", "self", [](Op& op) { OfReals(op, [](auto x) { return std::expm1(x); }); }},
    {"log", "self", [](Op& op) { OfReals(op, [](auto x) { return std::log(x); }); }},
    {"log2", "self", [](Op& op) { OfReals(op, [](auto x) { return std::log2(x); }); }},
    {"log10", "self", [](Op& op) { OfReals(op, [](auto x) { return std::log10(x); }); }},
    {"log1p", "self", [](Op& op) { OfReals(op, [](auto x) { return std::log1p(x); }); }},
    {"sin", "self", [](Op& op) { OfReals(op, [](auto x) { return std::sin(x); }); }},
    {"cos", "self", [](Op& op) { OfReals(op, [](auto x) { return std::cos(x); }); }},
    {"tan", "self", [](Op& op) { OfReals(op, [](auto x) { return std::tan(x); }); }},
    {"asin", "self", [](Op& op) { OfReals(op, [](auto x) { return std::asin(x); }); }},
    {"acos", "self", [](Op& op) { OfReals(op, [](auto x) { return std::acos(x); }); }},
    {"atan", "self", [](Op& op) { OfReals(op, [](auto x) { return std::atan(x); }); }},
    {"erf", "self", [](Op& op) { OfReals(op, [](auto x) { return std::erf(x); }); }},
    {"floor", "self", [](Op& op) { Round(op, [](auto x) { return std::floor(x); }); }},
    {"ceil", "self", [](Op& op) { Round(op, [](auto x) { return std::ceil(x); }); }},
    {"trunc", "self", [](Op& op) { Round(op, [](auto x) { return std::trunc(x); }); }},
    {"round", "self", [](Op& op) { Round(op, [](auto x) { return std::nearbyint(x); }); }},
    {"isnan", "self", [](Op& op) { Test(op, [](auto x) { return x != x; }); }},
    {"isinf", "self", [](Op& op) { Test(op, [](auto x) { return std::isinf(x); }); }},
    {"isfinite", "self", [](Op& op) { Test(op, [](auto x) { return std::isfinite(x); }); }},
    {"logical_not", "self", [](Op& op) { Test(op, [](auto x) { return x == 0; }); }},
    {"bitwise_not", "self", BitwiseNot},
    {"nan_to_num", "self nan posinf neginf", NanToNumber},

    {"relu", "self", [](Op& op) { OfNumbers(op, [](auto x) { return x < 0 ? 0 : x; }); }},
    {"relu6", "self", [](Op& op) { Bound(op, 0, 6); }},
    {"hardtanh", "self min_val max_val", [](Op& op) { Bound(op, op.Real(1), op.Real(2)); }},
    {"leaky_relu", "self negative_slope", [](Op& op) {
      OfOnlyReals(op, [slope = op.Real(1)](auto x) { return x > 0 ? x : x * decltype(x)(slope); });
    }},
    {"elu", "self alpha scale input_scale", [](Op& op) { Elu(op, op.Real(1), op.Real(2), op.Real(3)); }},
    {"selu", "self", [](Op& op) { Elu(op, 1.6732632423543772, 1.0507009873554805, 1); }},
    {"softplus", "self beta threshold", [](Op& op) {
      OfOnlyReals(op, [beta = op.Real(1), threshold = op.Real(2)](auto x) {
        const auto scaled = x * decltype(x)(beta);
        return scaled > threshold ? x : std::log1p(std::exp(scaled)) / decltype(x)(beta);
      });
    }},
    {"log_sigmoid", "self", [](Op& op) {
      OfOnlyReals(op, [](auto x) { return (x > 0 ? 0 : x) - std::log1p(std::exp(-std::abs(x))); });
    }},
    {"hardsigmoid", "self", [](Op& op) { OfOnlyReals(op, [](auto x) { return std::clamp<decltype(x)>(x + 3, 0, 6) / 6; }); }},
    {"hardswish", "self", [](Op& op) { OfOnlyReals(op, [](auto x) { return x * std::clamp<decltype(x)>(x + 3, 0, 6) / 6; }); }},
    {"sigmoid", "self", [](Op& op) { op.Give(Sigmoid(op, op.TensorAt(0))); }},
    {"tanh", "self", [](Op& op) { Activate(op, VectorFunction::kTanh, [](auto x) { return std::tanh(x); }); }},
    {"silu", "self", [](Op& op) { Activate(op, VectorFunction::kSilu, [](auto x) { return x / (1 + std::exp(-x)); }); }},
    {"mish", "self", [](Op& op) {
      Activate(op, VectorFunction::kMish, [](auto x) { return x * std::tanh(std::log1p(std::exp(x))); });
    }},
    {"gelu", "self approximate", Gelu},
    {"glu", "self dim", GatedLinearUnit},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
