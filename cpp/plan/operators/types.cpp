#include "plan/operators/types.h"

#include <array>
#include <cfloat>

#include "base/half.h"

namespace torchrun::plan::operators {
namespace {

// Any byte but 0 is true, which a C++ bool does not allow.
struct StoredFlag {
  uint8_t byte;
};

template <typename Work>
void WithItemType(Type type, const Work& work) {
  switch (type) {
    case Type::kUint8:
      return work(uint8_t{});
    case Type::kInt8:
      return work(int8_t{});
    case Type::kInt16:
      return work(int16_t{});
    case Type::kInt32:
      return work(int32_t{});
    case Type::kBool:
      return work(StoredFlag{});
    default:
      return WithComputingType(type, work);
  }
}

template <typename To, typename From>
To Converted(From item) {
  if constexpr (std::is_same_v<From, StoredFlag>) {
    return Converted<To>(static_cast<uint8_t>(item.byte != 0));
  } else if constexpr (std::is_same_v<To, StoredFlag>) {
    return {item != 0};
  } else if constexpr (std::is_same_v<To, uint8_t>) {
    return static_cast<int64_t>(item);
  } else {
    return static_cast<To>(item);
  }
}

template <typename From, typename To, typename Change>
void ChangeEach(const Line& from, const Line& to, int64_t count, const Change& change) {
  const From* __restrict__ const source = static_cast<const From*>(from.data);
  To* __restrict__ const target = static_cast<To*>(to.data);
  const int64_t from_stride = from.stride, to_stride = to.stride;
  if (from_stride == 0 && to_stride == 1) return void(std::fill_n(target, count, change(*source)));
  for (int64_t i = 0; i < count; ++i) target[i * to_stride] = change(source[i * from_stride]);
}

template <typename Item>
void MoveItems(const Line& from, const Line& to, int64_t count) {
  if (from.stride == 1 && to.stride == 1) return void(std::memmove(to.data, from.data, count * sizeof(Item)));
  ChangeEach<Item, Item>(from, to, count, [](Item item) { return item; });
}

bool IsHalf(Type type) { return type == Type::kFloat16 || type == Type::kBfloat16; }

void ConvertThroughFloats(Line from, Line to, int64_t count) {
  for (float number; count > 0; --count) {
    const Line middle{&number, 1, Type::kFloat32};
    if (IsHalf(from.type)) {
      number = (from.type == Type::kFloat16 ? FromHalf : FromBfloat)(*static_cast<const uint16_t*>(from.data));
    } else {
      Convert(from, middle, 1);
    }
    if (IsHalf(to.type)) {
      *static_cast<uint16_t*>(to.data) = (to.type == Type::kFloat16 ? ToHalf : ToBfloat)(number);
    } else {
      Convert(middle, to, 1);
    }
    for (Line* line : {&from, &to}) line->data = static_cast<char*>(line->data) + line->stride * BytesOf(line->type);
  }
}

}  // namespace

Category CategoryOf(Type type) {
  if (type == Type::kBool) return Category::kBool;
  if (type <= Type::kInt64) return Category::kWhole;
  return type == Type::kComplex64 || type == Type::kComplex128 ? Category::kComplex : Category::kReal;
}

Type Promoted(Type one, Type other) {
  if (one == other) return one;
  if (!CanConvert(one, other)) throw Declined();
  if (CategoryOf(one) != CategoryOf(other)) return CategoryOf(one) > CategoryOf(other) ? one : other;
  if (BytesOf(one) == BytesOf(other)) return IsReal(one) ? Type::kFloat32 : Type::kInt16;
  return BytesOf(one) > BytesOf(other) ? one : other;
}

Type ResultType(std::initializer_list<const Held*> operands) {
  std::optional<Type> by_rank[3], result;  // numbers, tensors without axes, and those with
  for (const Held* operand : operands) {
    const Type type = operand->is_number && IsReal(operand->type) ? Type::kFloat32 : operand->type;
    std::optional<Type>& joined = by_rank[operand->is_number ? 0 : operand->rank() ? 2 : 1];
    joined = Promoted(joined.value_or(type), type);
  }
  for (const std::optional<Type>& higher : by_rank) {
    if (higher && (!result || CategoryOf(*higher) >= CategoryOf(*result))) result = higher;
  }
  return *result;
}

Type ComputingType(Type type) {
  if (CategoryOf(type) < Category::kReal) return Type::kInt64;
  if (type != Type::kFloat32 && type != Type::kFloat64) throw Declined();
  return type;
}

bool Fits(double number, Type type) {
  if (type == Type::kBool || type == Type::kFloat64) return true;
  if (IsReal(type)) return !std::isfinite(number) || std::abs(number) <= (type == Type::kFloat16 ? 65504 : FLT_MAX);
  const double bound = std::ldexp(1, 8 * BytesOf(type) - (type != Type::kUint8));
  return number >= (type == Type::kUint8 ? 0 : -bound) && number <= bound - 1;
}

void Convert(const Line& from, const Line& to, int64_t count) {
  if (from.type == to.type) {
    const size_t bytes = BytesOf(from.type);
    return (bytes == 1   ? MoveItems<uint8_t>
            : bytes == 2 ? MoveItems<uint16_t>
            : bytes == 4 ? MoveItems<uint32_t>
            : bytes == 8 ? MoveItems<uint64_t>
                         : MoveItems<std::array<uint64_t, 2>>)(from, to, count);
  }
  if (IsHalf(from.type) || IsHalf(to.type)) return ConvertThroughFloats(from, to, count);
  WithItemType(from.type, [&](auto source) {
    WithItemType(to.type, [&](auto target) {
      using From = decltype(source);
      using To = decltype(target);
      ChangeEach<From, To>(from, to, count, [](From item) { return Converted<To>(item); });
    });
  });
}

}  // namespace torchrun::plan::operators
