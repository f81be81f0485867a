// TorchScript's own numbers: arithmetic on sizes, and what code asks of a tensor.
#include <cmath>

#include "plan/operators/copying.h"
#include "plan/operators/division.h"

namespace torchrun::plan::operators {
namespace {

// Integers stay integers.
template <typename Function>
void Calculate(Op& op, const Function& function) {
  Only(!op[0].object() && !op[1].object());
  op.Give(op[0].is_integer() && op[1].is_integer() ? Value(function(op.Integer(0), op.Integer(1)))
                                                   : Value(function(op.Real(0), op.Real(1))));
}

template <typename Function>
void CalculateQuotient(Op& op, const Function& function) {
  Require(op.Real(1) != 0, "division by zero");
  Calculate(op, function);
}

template <typename Function>
void OfOneNumber(Op& op, const Function& function) {
  op.Give(op[0].is_integer() ? Value(function(op.Integer(0))) : Value(function(op.Real(0))));
}

Value Whole(double number) {
  Require(Fits(number, Type::kInt64), "a number is too large for an integer, or is not finite");
  return Value(static_cast<int64_t>(number));
}

Value ItemAsNumber(const Held& tensor) {
  if (IsReal(tensor.type)) return Value(ItemOf<double>(tensor));
  return tensor.type == Type::kBool ? Value(ItemOf<int64_t>(tensor) != 0) : Value(ItemOf<int64_t>(tensor));
}

// Of a number, or of a tensor with one item.
Value NumberIn(const Op& op) { return op[0].object() ? ItemAsNumber(op.TensorAt(0)) : op[0]; }

void ToInteger(Op& op) {
  const Value number = NumberIn(op);
  op.Give(number.is_integer() ? number : Whole(number.is_flag() ? number.flag() : number.AsNumber().value()));
}

void AddOrJoin(Op& op) {
  if (op[0].AsString()) {
    Only(op.Text(0).size() + op.Text(1).size() <= Container::kMostItems);
    return op.Give(MakeString(std::string(op.Text(0)).append(op.Text(1))));
  }
  if (!op[0].AsContainer()) return Calculate(op, std::plus<>());
  Container::Items items = op.Items(0);
  items.insert(items.end(), op.Items(1).begin(), op.Items(1).end());
  op.GiveList(std::move(items));
}

void Size(Op& op) {
  const Held x = op.TensorAt(0);
  Only(!op.Has(1) || x.rank());
  if (op.Has(1)) return op.Give(Value(x.sizes[op.Axis(1, x)]));
  Container::Items sizes;
  for (const int64_t size : x.sizes) sizes.emplace_back(size);
  op.GiveList(std::move(sizes));
}

void RangeLength(Op& op) {
  const int64_t start = op.Integer(0), end = op.Integer(1), step = op.Integer(2);
  Require(step != 0, "a range has a step of 0");
  op.Give(Value(std::max<int64_t>(0, -FlooredQuotient(start - end, step))));
}

}  // namespace

// clang-format off
Operators Numbers() {
  Operators numbers = {
    {"add.numbers", "a b", AddOrJoin},
    {"sub.numbers", "a b", [](Op& op) { Calculate(op, std::minus<>()); }},
    {"mul.numbers", "a b", [](Op& op) { Calculate(op, std::multiplies<>()); }},
    {"div.numbers", "a b", [](Op& op) { op.Give(Value(op.Real(0) / op.Real(1))); }},
    {"floordiv", "a b", [](Op& op) {
      // TorchScript rounds the quotient of two reals, which is not quite what Python does.
      CalculateQuotient(op, [](auto a, auto b) -> decltype(a) {
        return std::is_integral_v<decltype(a)> ? FlooredQuotient(a, b) : static_cast<decltype(a)>(std::floor(1.0 * a / b));
      });
    }},
    {"remainder.numbers", "a b", [](Op& op) { CalculateQuotient(op, [](auto a, auto b) { return FlooredRemainder(a, b); }); }},
    {"pow.numbers", "a b", [](Op& op) { op.Give(Value(std::pow(op.Real(0), op.Real(1)))); }},
    {"max.numbers", "a b", [](Op& op) { Calculate(op, [](auto a, auto b) { return a > b ? a : b; }); }},
    {"min.numbers", "a b", [](Op& op) { Calculate(op, [](auto a, auto b) { return a < b ? a : b; }); }},
    {"neg.numbers", "a", [](Op& op) { OfOneNumber(op, std::negate<>()); }},
    {"abs.numbers", "a", [](Op& op) { OfOneNumber(op, [](auto a) { return a > 0 ? a : 0 - a; }); }},
    {"sqrt.numbers", "a", [](Op& op) { op.Give(Value(std::sqrt(op.Real(0)))); }},
    {"exp.numbers", "a", [](Op& op) { op.Give(Value(std::exp(op.Real(0)))); }},
    {"log.numbers", "a", [](Op& op) { op.Give(Value(std::log(op.Real(0)))); }},
    {"floor.numbers", "a", [](Op& op) { op.Give(op[0].is_integer() ? op[0] : Whole(std::floor(op.Real(0)))); }},
    {"ceil.numbers", "a", [](Op& op) { op.Give(op[0].is_integer() ? op[0] : Whole(std::ceil(op.Real(0)))); }},
    {"round.numbers", "a", [](Op& op) { op.Give(Value(std::nearbyint(op.Real(0)))); }},
    {"eq.numbers", "a b", [](Op& op) { op.Give(Value(AreEqual(op[0], op[1]))); }},
    {"ne.numbers", "a b", [](Op& op) { op.Give(Value(!AreEqual(op[0], op[1]))); }},
    {"lt.numbers", "a b", [](Op& op) { Calculate(op, std::less<>()); }},
    {"le.numbers", "a b", [](Op& op) { Calculate(op, std::less_equal<>()); }},
    {"gt.numbers", "a b", [](Op& op) { Calculate(op, std::greater<>()); }},
    {"ge.numbers", "a b", [](Op& op) { Calculate(op, std::greater_equal<>()); }},
    {"bitwise_and.numbers", "a b", [](Op& op) {
      op.Give(op[0].is_flag() ? Value(op.Flag(0) && op.Flag(1)) : Value(op.Integer(0) & op.Integer(1)));
    }},
    {"bitwise_or.numbers", "a b", [](Op& op) {
      op.Give(op[0].is_flag() ? Value(op.Flag(0) || op.Flag(1)) : Value(op.Integer(0) | op.Integer(1)));
    }},
    {"__not__", "self", [](Op& op) { op.Give(Value(!op.Flag(0))); }},
    {"__range_length", "*", RangeLength},
    {"__derive_index", "index start step", [](Op& op) { op.Give(Value(op.Integer(1) + op.Integer(0) * op.Integer(2))); }},

    {"Int", "a", ToInteger},
    {"Float", "a", [](Op& op) { op.Give(Value(ItemOf<double>(op.TensorAt(0)))); }},
    {"Bool", "a|self", [](Op& op) { op.Give(Value(ItemOf<double>(op.TensorAt(0)) != 0)); }},
    {"item", "a|self", [](Op& op) { op.Give(NumberIn(op)); }},
    {"NumToTensor", "a", [](Op& op) { op.Give(op.TensorAt(0)); }},
    {"size", "self|a dim", Size},
    {"dim", "self", [](Op& op) { op.Give(Value(int64_t{op.TensorAt(0).rank()})); }},
    {"numel", "self", [](Op& op) { op.Give(Value(op.TensorAt(0).count())); }},
    {"dtype", "a", [](Op& op) { op.Give(Value(static_cast<int64_t>(op.TensorAt(0).type))); }},
    {"is_floating_point", "self", [](Op& op) { op.Give(Value(IsReal(op.TensorAt(0).type))); }},
    {"device", "a", [](Op& op) { Only(!op[0].AsString() || op.Text(0) == "cpu"); op.Give(MakeString("cpu")); }},
    {"_assert_async", "self assert_msg", [](Op& op) {
      if (ItemOf<double>(op.TensorAt(0)) == 0) throw std::runtime_error(std::string(op.Text(1, "an assertion fails")));
      op.Give(Value(true));
    }},
  };
  for (Operator& each : numbers) each.computes = false;
  return numbers;
}
// clang-format on

}  // namespace torchrun::plan::operators
