// The objects of a saved plan, beside the tensors that its steps make: views, containers and strings.
#pragma once

#include "plan/recycler.h"
#include "plan/value.h"

namespace torchrun::plan {

// A tensor together with what keeps its memory alive. Memory that outlives every call needs no owner.
struct Held : Tensor {
  Value owner = {};
  bool is_number = false;  // it was a Python number, which does not widen a tensor's type
};

// Nothing unless it is a tensor.
std::optional<Held> Hold(const Value& value);
Value ValueOf(const Held& tensor);

// A list, a tuple, or a dict, whose items are its keys and values in turn.
class Container final : public Object {
 public:
  enum Form { kList, kTuple, kDict };
  using Items = std::vector<Value, Recycler<Value, 8>>;
  static constexpr size_t kMostItems = 1 << 22;
  static constexpr int kMostDepth = 64;

  // One that calls share must not be changeable.
  static Value Make(Form form, Items items, bool is_changeable = true);
  Container(Form form, Items items, bool is_changeable);

  Form form() const { return form_; }
  const Items& items() const { return items_; }
  // Null if a dict has no such key.
  const Value* Find(const Value& key) const;
  // At items().size(), it appends. The item must be shallower than a list of lists, so that no container holds itself.
  void Put(size_t index, const Value& item);

  std::optional<Tensor> AsTensor() const override { return std::nullopt; }
  std::optional<int64_t> Length() const override;
  Value Item(int64_t index) const override { return items_[index]; }
  Container* AsContainer() override { return this; }
  std::string Text() const override;

 private:
  const Form form_;
  Items items_;
  const bool is_changeable_;
  int depth_ = 1;
};

Value MakeString(std::string text);

// Python's ==, for None, numbers, strings and containers of them. Declines tensors.
bool AreEqual(const Value& one, const Value& other);

// The same tree in new containers, with `change` applied to each tensor.
Value MapTensors(const Value& value, const std::function<Value(const Held&)>& change);

}  // namespace torchrun::plan
