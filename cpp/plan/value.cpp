#include "plan/value.h"

#include "base/text.h"
#include "plan/recycler.h"

namespace torchrun::plan {

Value Object::Item(int64_t) const { return {}; }

std::optional<double> Value::AsNumber() const {
  if (const auto* whole = std::get_if<int64_t>(&content_)) return *whole;
  if (const auto* real = std::get_if<double>(&content_)) return *real;
  const std::optional<Tensor> tensor = AsTensor();
  if (!tensor || tensor->rank() > 0) return std::nullopt;
  if (tensor->type == Type::kFloat32) return *tensor->floats();
  if (tensor->type == Type::kFloat64) return *static_cast<const double*>(tensor->data);
  if (tensor->type == Type::kInt64) return *static_cast<const int64_t*>(tensor->data);
  return std::nullopt;
}

std::optional<Axes> Value::AsIntegers() const {
  const std::optional<int64_t> length = object() ? object()->Length() : std::nullopt;
  if (!length || *length > kMostAxes) return std::nullopt;
  Axes integers;
  for (int64_t index = 0; index < *length; ++index) {
    const Value item = object()->Item(index);
    if (!std::holds_alternative<int64_t>(item.content_)) return std::nullopt;
    integers.Append(item.integer());
  }
  return integers;
}

std::string Value::Text() const {
  if (object()) return object()->Text();
  if (is_integer()) return std::to_string(integer());
  if (const std::optional<double> number = AsNumber()) return Format("%g", *number);
  return is_none() ? "None" : flag() ? "True" : "False";
}

Value OwnTensor::Make(const Tensor& layout, kernels::Memory memory) {
  return Value::Content(std::allocate_shared<OwnTensor>(Recycler<OwnTensor>(), layout, std::move(memory)));
}

OwnTensor::OwnTensor(const Tensor& layout, kernels::Memory memory) : tensor_(layout), memory_(std::move(memory)) {
  tensor_.data = memory_.get();
  tensor_.is_writable = true;
}

}  // namespace torchrun::plan
