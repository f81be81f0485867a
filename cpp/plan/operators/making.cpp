// New tensors: filled ones, ranges, copies and casts.
#include <cmath>

#include "plan/operators/copying.h"
#include "plan/operators/views.h"

namespace torchrun::plan::operators {
namespace {

enum MemoryFormat { kContiguous, kPreserve, kChannelsLast };  // PyTorch's numbers

const Value kZero(int64_t{0}), kOne(int64_t{1});

Type DefaultTypeOf(const Value& number) {
  return number.is_flag() ? Type::kBool : number.is_integer() ? Type::kInt64 : Type::kFloat32;
}

Held NewInFormat(const Op& op, const Held& like, Type type, int64_t format) {
  if (format == kContiguous) return op.New(like.sizes, type);
  Only(format == kPreserve || (format == kChannelsLast && like.rank() == 4));
  return op.NewLike(format == kPreserve ? Tensor(like) : Tensor::ChannelsLast(like.sizes), like.sizes, type);
}

bool IsInFormat(const Held& x, int64_t format) {
  if (format == kChannelsLast) return x.rank() == 4 && Permuted(x, {0, 2, 3, 1}).IsContiguous();
  return format == kPreserve || (format == kContiguous && x.IsContiguous());
}

void GiveFilled(Op& op, const Held& tensor, const Value& number) {
  Fill(op, tensor, number);
  op.Give(tensor);
}

// Their inputs are the sizes and the type, after a tensor for those that take its type.
void FillNew(Op& op, const Value& number, Type otherwise, size_t first = 0) {
  GiveFilled(op, op.New(op.Integers(first), op.TypeAt(first + 1, otherwise)), number);
}

void FillLike(Op& op, const Value& number) {
  const Held x = op.TensorAt(0);
  GiveFilled(op, NewInFormat(op, x, op.TypeAt(1, x.type), op.Integer(2, kPreserve)), number);
}

void GiveConverted(Op& op, Type type, int64_t format, bool copies) {
  const Held x = op.TensorAt(0);
  if (!copies && type == x.type && IsInFormat(x, format)) return op.Give(Viewing(x, x));
  const Held copy = NewInFormat(op, x, type, format);
  Copy(op, copy, x);
  op.Give(copy);
}

void To(Op& op) {
  const Type type = op.TypeAt(1, op.TensorAt(op.Has(2) ? 2 : 0).type);
  GiveConverted(op, type, op.Integer(4, kPreserve), op.Flag(3));
}

void Range(Op& op) {
  const bool is_whole = !op[0].is_real() && !op[1].is_real() && !op[2].is_real();
  const Type type = op.TypeAt(3, is_whole ? Type::kInt64 : Type::kFloat32);
  const double start = op.Real(0, 0), step = op.Real(2, 1), count = std::ceil((op.Real(1) - start) / step);
  constexpr double kLargestExact = 1e15;
  Only(type != Type::kBool && (is_whole || IsReal(type)) && step != 0 && (op.Real(1) - start) / step >= 0 &&
       count <= kMostItems && std::abs(start) < kLargestExact && std::abs(op.Real(1)) < kLargestExact);
  const Held numbers = op.New({static_cast<int64_t>(count)}, Type::kFloat64);
  for (int64_t i = 0; i < count; ++i) numbers.items<double>()[i] = start + i * step;
  op.Give(Cast(op, IsReal(type) ? numbers : Cast(op, numbers, Type::kInt64), type));
}

void EvenlySpaced(Op& op) {
  const int64_t count = op.Integer(2);
  const Held numbers = op.New({count}, op.TypeAt(3, Type::kFloat32));
  WithRealType(numbers.type, [&](auto zero) {
    using Number = decltype(zero);
    const Number start = op.Real(0), end = op.Real(1), step = count > 1 ? (end - start) / (count - 1) : 0;
    for (int64_t i = 0; i < count; ++i)
      numbers.items<Number>()[i] =
          i < std::max<int64_t>(1, count / 2) ? start + step * i : end - step * (count - 1 - i);
  });
  op.Give(numbers);
}

// Keeps the items whose column, less their row, passes the test.
template <typename Test>
Held Banded(const Op& op, const Held& x, const Test& keeps) {
  Only(x.rank() >= 2);
  const int64_t rows = x.sizes[-2], columns = x.sizes[-1];
  const Held mask = op.New({rows, columns}, Type::kBool);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column)
      mask.items<uint8_t>()[row * columns + column] = keeps(column - row);
  }
  return Contiguous(op, Where(op, mask, x, op.NumberAs(kZero, x.type)));
}

void Identity(Op& op) {
  const Held ones =
      Expanded(op.NumberAs(kOne, op.TypeAt(2, Type::kFloat32)), {op.Integer(0), op.Integer(1, op.Integer(0))});
  op.Give(Banded(op, ones, [](int64_t diagonal) { return diagonal == 0; }));
}

void WriteNested(const Op& op, const Held& to, const Value& data) {
  const Container* const list = data.AsContainer();
  Only(list ? to.rank() && list->Length() == to.sizes[0] : !to.rank());
  if (!list) return Fill(op, to, data);
  for (int64_t index = 0; index < to.sizes[0]; ++index) WriteNested(op, Selected(to, 0, index), list->Item(index));
}

// Of a number, or of lists of them.
void FromPython(Op& op) {
  Axes sizes;
  Value first = op[0];
  for (; first.AsContainer(); first = Value(first.AsContainer()->Item(0))) {
    Only(first.AsContainer()->Length() > 0);
    sizes.Append(*first.AsContainer()->Length());
  }
  Only(!first.object());
  const Held tensor = op.New(sizes, op.TypeAt(1, DefaultTypeOf(first)));
  WriteNested(op, tensor, op[0]);
  op.Give(tensor);
}

void CopyInto(Op& op) {
  const Held target = op.Target();
  Copy(op, target, op.TensorAt(1));
  op.Give(target);
}

}  // namespace

// clang-format off
Operators Making() {
  return {
    {"zeros", "size dtype memory_format", [](Op& op) { Only(op.Integer(2, 0) == 0); FillNew(op, kZero, Type::kFloat32); }},
    {"ones", "size dtype", [](Op& op) { FillNew(op, kOne, Type::kFloat32); }},
    {"full", "size dtype fill_value", [](Op& op) { FillNew(op, op[2], DefaultTypeOf(op[2])); }},
    {"new_zeros", "self size dtype", [](Op& op) { FillNew(op, kZero, op.TensorAt(0).type, 1); }},
    {"new_ones", "self size dtype", [](Op& op) { FillNew(op, kOne, op.TensorAt(0).type, 1); }},
    {"new_full", "self size dtype fill_value", [](Op& op) { FillNew(op, op[3], op.TensorAt(0).type, 1); }},
    {"zeros_like", "self dtype memory_format", [](Op& op) { FillLike(op, kZero); }},
    {"ones_like", "self dtype memory_format", [](Op& op) { FillLike(op, kOne); }},
    {"full_like", "self dtype memory_format fill_value", [](Op& op) { FillLike(op, op[3]); }},
    {"scalar_tensor", "s dtype", [](Op& op) { op.Give(op.NumberAs(op[0], op.TypeAt(1, Type::kFloat32))); }},
    {"tensor", "data|t dtype", FromPython},
    {"arange", "start end step dtype", Range},
    {"linspace", "start end steps dtype", EvenlySpaced},
    {"eye", "n m dtype", Identity},
    {"tril", "self diagonal", [](Op& op) {
      op.Give(Banded(op, op.TensorAt(0), [last = op.Integer(1)](int64_t diagonal) { return diagonal <= last; }));
    }},
    {"triu", "self diagonal", [](Op& op) {
      op.Give(Banded(op, op.TensorAt(0), [first = op.Integer(1)](int64_t diagonal) { return diagonal >= first; }));
    }},
    {"to", "self dtype other copy memory_format", To},
    {"clone", "self dtype memory_format", [](Op& op) {
      GiveConverted(op, op.TypeAt(1, op.TensorAt(0).type), op.Integer(2, kPreserve), /*copies=*/true);
    }},
    {"contiguous", "self memory_format", [](Op& op) {
      GiveConverted(op, op.TensorAt(0).type, op.Integer(1, kContiguous), /*copies=*/false);
    }},
    {"copy", "self src|other", CopyInto},
    {"fill", "self value", [](Op& op) { GiveFilled(op, op.Target(), op[1]); }},
    {"zero", "self", [](Op& op) { GiveFilled(op, op.Target(), kZero); }},
  };
}
// clang-format on

}  // namespace torchrun::plan::operators
