#include "plan/operators/op.h"

#include <cmath>

#include "base/values.h"
#include "plan/operators/copying.h"

namespace torchrun::plan::operators {

int WrappedAxis(int64_t axis, int rank) {
  rank = std::max(rank, 1);
  Require(axis >= -rank && axis < rank, "an axis is out of range");
  return axis < 0 ? axis + rank : axis;
}

Axes Broadcast(const Axes& one, const Axes& other) {
  Axes sizes = one.size() > other.size() ? one : other;
  for (int axis = -std::min(one.size(), other.size()); axis < 0; ++axis) {
    if (one[axis] != other[axis] && one[axis] != 1 && other[axis] != 1)
      throw std::runtime_error("the shapes " + ShapeText({one.begin(), one.end()}) + " and " +
                               ShapeText({other.begin(), other.end()}) + " do not match");
    sizes[axis] = one[axis] == 1 ? other[axis] : one[axis];
  }
  Only(AreWithin(sizes));
  return sizes;
}

Held Op::TensorOf(const Value& value) const {
  if (std::optional<Held> tensor = Hold(value)) {
    Only(tensor->type != Type::kQuantised);
    return std::move(*tensor);
  }
  Only(value.is_flag() || value.is_integer() || value.is_real());
  Held number = New({}, value.is_flag() ? Type::kBool : value.is_integer() ? Type::kInt64 : Type::kFloat64);
  number.is_number = true;
  if (value.is_flag()) *number.items<uint8_t>() = value.flag();
  if (value.is_integer()) *number.items<int64_t>() = value.integer();
  if (value.is_real()) *number.items<double>() = *value.AsNumber();
  return number;
}

Held Op::NumberAs(const Value& number, Type type) const {
  const Held given = TensorOf(number);
  Only(given.rank() == 0 && Fits(ItemOf<double>(given), type));
  return Cast(*this, given, type);
}

Held Op::Target() const {
  const Held first = TensorAt(0);
  if (!is_in_place_) return Clone(*this, first);
  Require(first.is_writable, "a step writes to a tensor that it may only read");
  for (int axis = 0; axis < first.rank(); ++axis) Only(first.strides[axis] || first.sizes[axis] <= 1 || !first.count());
  return first;
}

int64_t Op::Integer(size_t input) const {
  Only((*this)[input].is_integer());
  return (*this)[input].integer();
}

double Op::Real(size_t input) const {
  const Value& value = (*this)[input];
  if (value.is_flag()) return value.flag();
  Only(value.AsNumber().has_value());
  return *value.AsNumber();
}

Axes Op::Integers(size_t input) const {
  if (!Has(input)) return {};
  if ((*this)[input].is_integer()) return {Integer(input)};
  const std::optional<Axes> integers = (*this)[input].AsIntegers();
  Only(integers.has_value());
  return *integers;
}

std::string_view Op::Text(size_t input, std::string_view otherwise) const {
  if (!Has(input)) return otherwise;
  Only((*this)[input].AsString());
  return *(*this)[input].AsString();
}

Type Op::TypeAt(size_t input, Type otherwise) const {
  const std::optional<Type> type = Has(input) ? TypeNumbered(Integer(input)) : otherwise;
  Only(type.has_value());
  return *type;
}

Container& Op::ContainerAt(size_t input) const {
  Only((*this)[input].AsContainer());
  return *(*this)[input].AsContainer();
}

Held Op::Allocate(Tensor layout, Type type) const {
  Only(AreWithin(layout.sizes));
  layout.type = type;
  return *Hold(OwnTensor::Make(layout, call_.allocate_output(layout.bytes())));
}

Held Op::New(const Axes& sizes, Type type) const { return Allocate(Tensor::Dense(sizes), type); }

Held Op::NewLike(const Tensor& like, const Axes& sizes, Type type) const {
  const bool repeats = std::count(like.strides.begin(), like.strides.end(), 0);
  return repeats || like.IsContiguous() ? New(sizes, type) : Allocate(Tensor::Dense(sizes, like.Order()), type);
}

}  // namespace torchrun::plan::operators
