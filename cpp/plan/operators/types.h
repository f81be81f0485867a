// PyTorch's rules for element types. General steps compute in float32, float64 or int64, and convert on the way.
#pragma once

#include "plan/objects.h"

namespace torchrun::plan::operators {

enum class Category { kBool, kWhole, kReal, kComplex };

Category CategoryOf(Type type);
inline bool IsReal(Type type) { return CategoryOf(type) == Category::kReal; }
// Of the two, the one that holds the other's numbers.
Type Promoted(Type one, Type other);
// Of an elementwise operator. Within a category, tensors with axes outrank those without, and those outrank numbers.
Type ResultType(std::initializer_list<const Held*> operands);
// The same type if it is real, else the default one.
inline Type AsReal(Type type) { return CategoryOf(type) < Category::kReal ? Type::kFloat32 : type; }
// That which stands in for it in arithmetic. Declines halves and complex numbers.
Type ComputingType(Type type);
// Whether PyTorch takes the number as an argument of that type.
bool Fits(double number, Type type);

// Calls work(zero), where `zero` is of this computing type.
template <typename Work>
void WithComputingType(Type type, const Work& work) {
  type == Type::kFloat32 ? work(float{}) : type == Type::kFloat64 ? work(double{}) : work(int64_t{});
}

// Declines whole numbers too.
template <typename Work>
void WithRealType(Type type, const Work& work) {
  if (type != Type::kFloat32 && type != Type::kFloat64) throw Declined();
  type == Type::kFloat32 ? work(float{}) : work(double{});
}

// Items in a line. The stride counts items.
struct Line {
  void* data;
  int64_t stride;
  Type type;
};

// Complex numbers go only to their own type.
inline bool CanConvert(Type from, Type to) {
  return from == to || std::max(CategoryOf(from), CategoryOf(to)) < Category::kComplex;
}
void Convert(const Line& from, const Line& to, int64_t count);

// The first item.
template <typename Number>
Number ItemOf(const Tensor& tensor) {
  if (tensor.count() != 1 || !CanConvert(tensor.type, Type::kFloat64)) throw Declined();
  Number number;
  Convert({tensor.data, 1, tensor.type}, {&number, 1, std::is_integral_v<Number> ? Type::kInt64 : Type::kFloat64}, 1);
  return number;
}

}  // namespace torchrun::plan::operators
