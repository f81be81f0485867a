#include "plan/value.h"

#include <vector>

#include "base/text.h"

namespace torchrun::plan {
namespace {

// An allocator of single items, each thread's from those that it freed.
template <typename Item>
struct Recycler {
  using value_type = Item;

  struct Spares {
    static constexpr size_t kMost = 1024;

    ~Spares() {
      for (Item* item : items) std::allocator<Item>().deallocate(item, 1);
    }
    std::vector<Item*> items;
  };
  static inline thread_local Spares spares;

  Recycler() = default;
  template <typename Other>
  Recycler(const Recycler<Other>&) {}

  Item* allocate(size_t) {
    std::vector<Item*>& items = spares.items;
    if (items.empty()) {
      items.reserve(Spares::kMost);
      return std::allocator<Item>().allocate(1);
    }
    Item* const item = items.back();
    items.pop_back();
    return item;
  }

  void deallocate(Item* item, size_t) {
    std::vector<Item*>& items = spares.items;
    items.size() < items.capacity() ? items.push_back(item) : std::allocator<Item>().deallocate(item, 1);
  }
};

}  // namespace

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
  if (const std::optional<double> number = AsNumber()) return Format("%g", *number);
  return is_none() ? "None" : flag() ? "True" : "False";
}

Value OwnTensor::Make(const Tensor& layout, kernels::Memory memory) {
  return Value::Content(std::allocate_shared<OwnTensor>(Recycler<OwnTensor>(), layout, std::move(memory)));
}

OwnTensor::OwnTensor(const Tensor& layout, kernels::Memory memory) : tensor_(layout), memory_(std::move(memory)) {
  tensor_.data = memory_.get();
}

}  // namespace torchrun::plan
