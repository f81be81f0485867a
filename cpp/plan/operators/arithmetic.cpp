// Elementwise operators of two or three tensors, which broadcast.
#include "plan/operators/copying.h"
#include "plan/operators/division.h"

namespace torchrun::plan::operators {
namespace {

template <typename Function>
void OfTwo(Op& op, const Function& function) {
  const Held a = op.TensorAt(0), b = op.TensorAt(1);
  op.Give(Map(op, {&a, &b}, function));
}

template <typename Function>
void OfTwoWholes(Op& op, const Function& function) {
  const Held a = op.TensorAt(0), b = op.TensorAt(1);
  op.Give(MapWholes(op, {&a, &b}, function));
}

template <typename Function>
void Compare(Op& op, const Function& function) {
  const Held a = op.TensorAt(0), b = op.TensorAt(1);
  op.Give(Map(op, {&a, &b}, ResultType({&a, &b}), Type::kBool, function));
}

// a + alpha * b, or a - alpha * b.
void AddScaled(Op& op, const Held& a, const Held& b, bool subtracts) {
  const Type type = ResultType({&a, &b});
  Only(!subtracts || (a.type != Type::kBool && b.type != Type::kBool));
  if (op.Real(2, 1) == 1)
    return op.Give(subtracts ? Map(op, {&a, &b}, [](auto x, auto y) { return x - y; }) : Sum(op, a, b));
  Only(IsReal(type) || !op[2].is_real());
  const Held alpha = op.NumberAs(op[2], type);
  op.Give(
      Map(op, {&a, &b, &alpha}, type, type, [=](auto x, auto y, auto by) { return x + (subtracts ? -by : by) * y; }));
}

template <typename Function>
void DivideBy(Op& op, const Function& function) {
  const Held a = op.TensorAt(0), b = op.TensorAt(1);
  const Type type = ResultType({&a, &b});
  Only(type != Type::kBool);
  if (!IsReal(type) && a.count()) {
    const Held divisors = Contiguous(op, Cast(op, b, type), Type::kInt64);
    Require(!std::count(divisors.items<int64_t>(), divisors.items<int64_t>() + divisors.count(), 0),
            "division by zero");
  }
  op.Give(Map(op, {&a, &b}, function));
}

void FloorDivide(Op& op) {
  DivideBy(op, [](auto x, auto y) { return FlooredQuotient(x, y); });
}

void Divide(Op& op) {
  const std::string_view rounding = op.Text(2);
  if (rounding == "floor") return FloorDivide(op);
  if (rounding == "trunc") return DivideBy(op, [](auto x, auto y) { return TruncatedQuotient(x, y); });
  Only(!op.Has(2));
  const Held a = op.TensorAt(0), b = op.TensorAt(1);
  op.Give(MapReals(op, {&a, &b}, [](auto x, auto y) { return x / y; }));
}

void Power(Op& op) {
  const Held base = op.TensorAt(0), exponent = op.TensorAt(1);
  const Type type = ResultType({&base, &exponent});
  const double fixed = exponent.is_number ? op.Real(1) : NAN;
  if (!IsReal(type)) {
    Only(type != Type::kBool && !(fixed < 0) && (!exponent.is_number || Fits(fixed, type)));
    return op.Give(MapWholes(op, {&base, &exponent}, [](int64_t x, int64_t y) { return WholePower(x, y); }));
  }
  const Held x = Cast(op, base, type);
  const auto give = [&](const auto& function) { op.Give(MapReals(op, {&x}, function)); };
  // As in PyTorch, which gives these their own answers for infinities.
  if (fixed == 2) return give([](auto v) { return v * v; });
  if (fixed == 3) return give([](auto v) { return v * v * v; });
  if (fixed == 0.5) return give([](auto v) { return std::sqrt(v); });
  if (fixed == -0.5) return give([](auto v) { return 1 / std::sqrt(v); });
  if (fixed == -1) return give([](auto v) { return 1 / v; });
  if (fixed == -2) return give([](auto v) { return 1 / (v * v); });
  op.Give(MapReals(op, {&base, &exponent}, [](auto v, auto y) { return std::pow(v, y); }));
}

constexpr auto kLarger = [](auto x, auto y) { return x != x || x > y ? x : y; };
constexpr auto kSmaller = [](auto x, auto y) { return x != x || x < y ? x : y; };

void Clamp(Op& op) {
  Held x = op.TensorAt(0);
  Only((op.Has(1) || op.Has(2)) && x.type != Type::kBool);
  const Held low = op.TensorAt(op.Has(1) ? 1 : 2), high = op.TensorAt(op.Has(2) ? 2 : 1);
  const Type type = ResultType({&x, &low, &high});
  for (const Held* bound : {&low, &high}) Only(!bound->is_number || Fits(ItemOf<double>(*bound), type));
  if (op.Has(1)) x = Map(op, {&x, &low}, type, type, kLarger);
  op.Give(op.Has(2) ? Map(op, {&x, &high}, type, type, kSmaller) : x);
}

void Choose(Op& op) {
  const Held if_true = op.TensorAt(1), if_false = op.TensorAt(2);
  const Type type = ResultType({&if_true, &if_false});
  for (const Held* each : {&if_true, &if_false}) Only(!each->is_number || Fits(ItemOf<double>(*each), type));
  op.Give(Where(op, op.TensorAt(0), if_true, if_false));
}

void MaskedFill(Op& op) {
  const Held x = op.TensorAt(0);
  op.Give(Contiguous(op, Where(op, op.TensorAt(1), op.NumberAs(op[2], x.type), x)));
}

// self + value * (tensor1 * tensor2), or their quotient.
template <bool kDivides>
void AddCombined(Op& op) {
  const Held x = op.TensorAt(0), a = op.TensorAt(1), b = op.TensorAt(2);
  const double value = op.Real(3, 1);
  Only(IsReal(ResultType({&a, &b})));
  op.Give(MapReals(op, {&x, &a, &b}, [=](auto sum, auto u, auto v) {
    const decltype(u) scaled = static_cast<decltype(u)>(value) * u;
    return sum + (kDivides ? scaled / v : scaled * v);
  }));
}

void Interpolate(Op& op) {
  const Held start = op.TensorAt(0), end = op.TensorAt(1), weight = op.TensorAt(2);
  Only(IsReal(start.type) && end.type == start.type);
  op.Give(MapReals(op, {&start, &end, &weight}, [](auto a, auto b, auto w) {
    return std::abs(w) < 0.5f ? a + w * (b - a) : b + (w - 1) * (b - a);
  }));
}

void ParametricRelu(Op& op) {
  const Held x = op.TensorAt(0), weight = Contiguous(op, op.TensorAt(1));
  Only(IsReal(x.type) && weight.type == x.type && weight.rank() <= 1);
  Only(weight.count() == 1 || (x.rank() > 1 && x.sizes[1] == weight.count()));
  Held slopes = weight;
  slopes.sizes = slopes.strides = {};
  for (int axis = 1; axis < x.rank(); ++axis) {
    slopes.sizes.Append(axis == 1 ? weight.count() : 1);
    slopes.strides.Append(1);
  }
  op.Give(MapReals(op, {&x, &slopes}, [](auto v, auto slope) { return v > 0 ? v : slope * v; }));
}

}  // namespace

// clang-format off
Operators Arithmetic() {
  return {
    {"add", "self other alpha", [](Op& op) { AddScaled(op, op.TensorAt(0), op.TensorAt(1), false); }},
    {"sub", "self other alpha", [](Op& op) { AddScaled(op, op.TensorAt(0), op.TensorAt(1), true); }},
    {"rsub", "self other alpha", [](Op& op) { AddScaled(op, op.TensorAt(1), op.TensorAt(0), true); }},
    {"mul", "self other", [](Op& op) { op.Give(Product(op, op.TensorAt(0), op.TensorAt(1))); }},
    {"div", "self other rounding_mode", Divide},
    {"floor_divide", "self other", FloorDivide},
    {"remainder", "self other", [](Op& op) { DivideBy(op, [](auto x, auto y) { return FlooredRemainder(x, y); }); }},
    {"fmod", "self other", [](Op& op) { DivideBy(op, [](auto x, auto y) { return TruncatedRemainder(x, y); }); }},
    {"pow", "self exponent", Power},
    {"atan2", "self other", [](Op& op) {
      const Held y = op.TensorAt(0), x = op.TensorAt(1);
      op.Give(MapReals(op, {&y, &x}, [](auto a, auto b) { return std::atan2(a, b); }));
    }},
    {"maximum", "self other", [](Op& op) { OfTwo(op, kLarger); }},
    {"minimum", "self other", [](Op& op) { OfTwo(op, kSmaller); }},
    {"clamp", "self min max", Clamp},
    {"eq", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x == y; }); }},
    {"ne", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x != y; }); }},
    {"lt", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x < y; }); }},
    {"le", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x <= y; }); }},
    {"gt", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x > y; }); }},
    {"ge", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x >= y; }); }},
    {"logical_and", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x != 0 && y != 0; }); }},
    {"logical_or", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return x != 0 || y != 0; }); }},
    {"logical_xor", "self other", [](Op& op) { Compare(op, [](auto x, auto y) { return (x != 0) != (y != 0); }); }},
    {"bitwise_and", "self other", [](Op& op) { OfTwoWholes(op, [](int64_t x, int64_t y) { return x & y; }); }},
    {"bitwise_or", "self other", [](Op& op) { OfTwoWholes(op, [](int64_t x, int64_t y) { return x | y; }); }},
    {"bitwise_xor", "self other", [](Op& op) { OfTwoWholes(op, [](int64_t x, int64_t y) { return x ^ y; }); }},
    {"where", "condition self other", Choose},
    {"masked_fill", "self mask value", MaskedFill},
    {"addcmul", "self tensor1 tensor2 value", AddCombined<false>},
    {"addcdiv", "self tensor1 tensor2 value", AddCombined<true>},
    {"lerp", "self end weight", Interpolate},
    {"prelu", "self weight", ParametricRelu},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
