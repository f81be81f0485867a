// A tensor as a step sees it: a view of memory that something else owns.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>

#include "kernels/rows.h"

namespace torchrun::plan {

using kernels::kMostAxes;

// A step has no rule for its inputs, though PyTorch may. It has changed nothing yet.
struct Declined : std::runtime_error {
  Declined() : std::runtime_error("a plan's own steps do not take such values") {}
};

inline std::runtime_error IndexOutOfRange(int64_t index, int64_t size) {
  return std::runtime_error("the index " + std::to_string(index) + " is out of range for a size of " +
                            std::to_string(size));
}

// A number for each axis. As in Python, index -1 is the last.
class Axes {
 public:
  Axes() = default;
  Axes(std::initializer_list<int64_t> items) : Axes(items.begin(), items.end()) {}
  Axes(const int64_t* first, const int64_t* last) {
    for (; first != last; ++first) Append(*first);
  }

  int size() const { return size_; }
  int64_t* begin() { return items_; }
  int64_t* end() { return items_ + size_; }
  const int64_t* begin() const { return items_; }
  const int64_t* end() const { return items_ + size_; }
  int64_t& operator[](int axis) { return items_[axis < 0 ? axis + size_ : axis]; }
  int64_t operator[](int axis) const { return items_[axis < 0 ? axis + size_ : axis]; }
  bool operator==(const Axes& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }
  bool operator!=(const Axes& other) const { return !(*this == other); }

  void Append(int64_t item) {
    if (size_ == kMostAxes) throw Declined();
    items_[size_++] = item;
  }
  // With `items` in the place of `count` axes from `first` on.
  Axes Spliced(int first, int count, const Axes& items) const;
  Axes First(int count) const { return {begin(), begin() + count}; }
  Axes Last(int count) const { return {end() - count, end()}; }
  Axes With(int axis, int64_t item) const {
    Axes changed = *this;
    changed[axis] = item;
    return changed;
  }
  int64_t Product() const { return std::accumulate(begin(), end(), int64_t{1}, std::multiplies<>()); }

 private:
  int size_ = 0;
  int64_t items_[kMostAxes] = {};
};

// By PyTorch's numbers, which operators take as arguments.
enum class Type {
  kUint8,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kFloat16,
  kFloat32,
  kFloat64,
  kComplex64 = 9,
  kComplex128,
  kBool,
  kQuantised = 13,
  kBfloat16 = 15
};

// These two give any type but kQuantised.
std::optional<Type> TypeNumbered(int64_t number);
std::optional<Type> TypeNamed(const std::string& name);
const char* NameOf(Type type);
size_t BytesOf(Type type);

struct Tensor {
  Axes sizes, strides;  // strides count items, not bytes
  Type type = Type::kFloat32;
  void* data = nullptr;
  // A quantised item is a byte that stands for (byte - zero_point) * scale. Floats made from such bytes keep these too.
  double scale = 0;
  int zero_point = 0;
  bool is_writable = false;  // not so a file's memory, or a caller's
  bool is_donated = false;   // a caller's, who has no more use for its content

  // Floats with no memory yet, and no gaps. `order` has the axes from the innermost.
  static Tensor Dense(const Axes& sizes);
  static Tensor Dense(const Axes& sizes, const Axes& order);
  // Of [batch][channel][height][width], or [batch][channel][width].
  static Tensor ChannelsLast(const Axes& sizes);

  int rank() const { return sizes.size(); }
  int64_t count() const { return sizes.Product(); }
  float* floats() const { return static_cast<float*>(data); }
  template <typename Item>
  Item* items() const {
    return static_cast<Item*>(data);
  }
  size_t item_bytes() const { return BytesOf(type); }
  // Of one with no gaps.
  size_t bytes() const { return count() * item_bytes(); }
  // The items from its first to its last in memory.
  int64_t Extent() const;

  // The axes from the innermost in memory. Those that only repeat come last.
  Axes Order() const;
  // Floats of these sizes with no memory yet, and no gaps, whose axes are in the same order.
  Tensor DenseAlike() const { return IsContiguous() ? Dense(sizes) : Dense(sizes, Order()); }
  bool HasNoGaps() const;
  bool IsContiguous() const;
  bool IsChannelsLast() const { return sizes[1] > 1 && strides[1] == 1; }

  Tensor WithBatchAxis() const;
  Tensor WithoutBatchAxis() const;
  Tensor Transposed(int one, int other) const;
  Tensor Narrowed(int axis, int64_t first, int64_t length) const;
  // To sizes that its own broadcast to.
  Tensor Expanded(const Axes& to) const;

  // As --input spells it: "1x128:int64".
  std::string Text() const;
};

constexpr int64_t kMostItems = INT32_MAX;  // in a tensor of a saved plan

// Whether none is negative, and their product is at most `most`. A size of 0 counts as 1, as it does in strides.
bool AreWithin(const Axes& sizes, int64_t most = kMostItems);

// Whether repeating axes of size 1, and adding axes in front, gives `to`.
bool BroadcastsTo(const Axes& sizes, const Axes& to);

}  // namespace torchrun::plan
