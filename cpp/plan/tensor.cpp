#include "plan/tensor.h"

#include <utility>

#include "base/values.h"

namespace torchrun::plan {
namespace {

struct TypeFacts {
  const char* name = nullptr;
  size_t bytes = 0;
};

// By number.
constexpr TypeFacts kTypes[] = {{"uint8", 1},
                                {"int8", 1},
                                {"int16", 2},
                                {"int32", 4},
                                {"int64", 8},
                                {"float16", 2},
                                {"float32", 4},
                                {"float64", 8},
                                {},
                                {"complex64", 8},
                                {"complex128", 16},
                                {"bool", 1},
                                {},
                                {"quint8", 1},
                                {},
                                {"bfloat16", 2}};
constexpr int64_t kTypeCount = std::size(kTypes);

}  // namespace

std::optional<Type> TypeNumbered(int64_t number) {
  if (number < 0 || number >= kTypeCount || !kTypes[number].name) return std::nullopt;
  const auto type = static_cast<Type>(number);
  return type == Type::kQuantised ? std::nullopt : std::optional(type);
}

std::optional<Type> TypeNamed(const std::string& name) {
  for (int64_t number = 0; number < kTypeCount; ++number) {
    if (kTypes[number].name && name == kTypes[number].name) return TypeNumbered(number);
  }
  return std::nullopt;
}

const char* NameOf(Type type) { return kTypes[static_cast<int>(type)].name; }
size_t BytesOf(Type type) { return kTypes[static_cast<int>(type)].bytes; }

Axes Axes::Spliced(int first, int count, const Axes& items) const {
  Axes spliced = First(first);
  for (const int64_t item : items) spliced.Append(item);
  for (int axis = first + count; axis < size_; ++axis) spliced.Append(items_[axis]);
  return spliced;
}

bool AreWithin(const Axes& sizes, int64_t most) {
  int64_t product = 1;
  for (const int64_t size : sizes) {
    if (size < 0 || __builtin_mul_overflow(product, std::max<int64_t>(size, 1), &product)) return false;
  }
  return product <= most;
}

Tensor Tensor::Dense(const Axes& sizes) {
  Tensor dense{sizes, sizes};
  for (int64_t axis = sizes.size() - 1, stride = 1; axis >= 0; stride *= std::max<int64_t>(1, sizes[axis--]))
    dense.strides[axis] = stride;
  return dense;
}

Tensor Tensor::Dense(const Axes& sizes, const Axes& order) {
  Tensor dense{sizes, sizes};
  int64_t stride = 1;
  for (const int64_t axis : order)
    dense.strides[axis] = std::exchange(stride, stride * std::max<int64_t>(1, sizes[axis]));
  return dense;
}

Tensor Tensor::ChannelsLast(const Axes& sizes) {
  return Dense(sizes, sizes.size() == 3 ? Axes{1, 2, 0} : Axes{1, 3, 2, 0});
}

int64_t Tensor::Extent() const {
  int64_t extent = 1;
  for (int axis = 0; axis < rank(); ++axis) extent += (sizes[axis] - 1) * strides[axis];
  return count() ? extent : 0;
}

Axes Tensor::Order() const {
  const auto depth = [&](int64_t axis) { return strides[axis] ? strides[axis] : INT64_MAX; };
  Axes order;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    order.Append(axis);
    for (int at = order.size() - 1; at > 0 && depth(order[at]) < depth(order[at - 1]); --at)
      std::swap(order[at], order[at - 1]);
  }
  return order;
}

bool Tensor::HasNoGaps() const {
  if (IsContiguous()) return true;
  int64_t stride = 1;
  for (const int64_t axis : Order()) {
    if (sizes[axis] != 1 && strides[axis] != std::exchange(stride, stride * sizes[axis])) return false;
  }
  return true;
}

bool Tensor::IsContiguous() const {
  for (int64_t axis = rank() - 1, stride = 1; axis >= 0; stride *= sizes[axis--]) {
    if (sizes[axis] != 1 && strides[axis] != stride) return false;
  }
  return true;
}

Tensor Tensor::WithBatchAxis() const {
  Tensor batched = *this;
  batched.sizes = {1};
  batched.strides = {count()};
  for (int axis = 0; axis < rank(); ++axis) {
    batched.sizes.Append(sizes[axis]);
    batched.strides.Append(strides[axis]);
  }
  return batched;
}

Tensor Tensor::WithoutBatchAxis() const {
  Tensor single = *this;
  single.sizes = sizes.Last(rank() - 1);
  single.strides = strides.Last(rank() - 1);
  return single;
}

Tensor Tensor::Transposed(int one, int other) const {
  Tensor turned = *this;
  std::swap(turned.sizes[one], turned.sizes[other]);
  std::swap(turned.strides[one], turned.strides[other]);
  return turned;
}

Tensor Tensor::Narrowed(int axis, int64_t first, int64_t length) const {
  Tensor part = *this;
  part.sizes[axis] = length;
  part.data = items<char>() + first * strides[axis] * item_bytes();
  return part;
}

Tensor Tensor::Expanded(const Axes& to) const {
  Tensor expanded = *this;
  expanded.sizes = expanded.strides = to;
  for (int axis = -to.size(); axis < 0; ++axis)
    expanded.strides[axis] = -axis <= rank() && sizes[axis] != 1 ? strides[axis] : 0;
  return expanded;
}

std::string Tensor::Text() const { return ShapeText({sizes.begin(), sizes.end()}) + ":" + NameOf(type); }

bool BroadcastsTo(const Axes& sizes, const Axes& to) {
  bool does = sizes.size() <= to.size();
  for (int axis = -sizes.size(); does && axis < 0; ++axis) does = sizes[axis] == 1 || sizes[axis] == to[axis];
  return does;
}

}  // namespace torchrun::plan
