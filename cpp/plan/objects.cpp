#include "plan/objects.h"

#include "base/text.h"

namespace torchrun::plan {
namespace {

class View final : public Object {
 public:
  explicit View(const Held& held) : tensor_(held), owner_(held.owner) {}

  std::optional<Tensor> AsTensor() const override { return tensor_; }
  const Value* owner() const override { return &owner_; }
  std::string Text() const override { return tensor_.Text(); }

 private:
  const Tensor tensor_;
  const Value owner_;
};

class String final : public Object {
 public:
  explicit String(std::string text) : text_(std::move(text)) {}

  std::optional<Tensor> AsTensor() const override { return std::nullopt; }
  const std::string* AsString() const override { return &text_; }
  std::string Text() const override { return text_; }

 private:
  const std::string text_;
};

}  // namespace

std::optional<Held> Hold(const Value& value) {
  const std::optional<Tensor> tensor = value.AsTensor();
  if (!tensor) return std::nullopt;
  const Value* const owner = value.object()->owner();
  return Held{*tensor, owner ? *owner : value};
}

Value ValueOf(const Held& tensor) {
  const std::optional<Tensor> whole = tensor.owner.AsTensor();
  if (whole && whole->data == tensor.data && whole->type == tensor.type && whole->sizes == tensor.sizes &&
      whole->strides == tensor.strides)
    return tensor.owner;
  return Value::Content(std::allocate_shared<View>(Recycler<View>(), tensor));
}

Value Container::Make(Form form, Items items, bool is_changeable) {
  return Value::Content(std::allocate_shared<Container>(Recycler<Container>(), form, std::move(items), is_changeable));
}

Container::Container(Form form, Items items, bool is_changeable)
    : form_(form), items_(std::move(items)), is_changeable_(is_changeable && form != kTuple) {
  for (const Value& item : items_) {
    if (const Container* inner = item.AsContainer()) depth_ = std::max(depth_, inner->depth_ + 1);
  }
  if (depth_ > kMostDepth || items_.size() > kMostItems || (form == kDict && items_.size() % 2)) throw Declined();
}

const Value* Container::Find(const Value& key) const {
  for (size_t index = 0; form_ == kDict && index < items_.size(); index += 2) {
    if (AreEqual(items_[index], key)) return &items_[index + 1];
  }
  return nullptr;
}

void Container::Put(size_t index, const Value& item) {
  const Container* const inner = item.AsContainer();
  if (!is_changeable_ || index >= kMostItems || (inner && (inner->form_ != kTuple || inner->depth_ > 1)))
    throw Declined();
  if (index == items_.size()) items_.resize(index + (form_ == kDict ? 2 : 1));
  items_.at(index) = item;
}

std::optional<int64_t> Container::Length() const {
  return form_ == kDict ? std::nullopt : std::optional<int64_t>(items_.size());
}

std::string Container::Text() const {
  constexpr size_t kMostShown = 1000;  // characters
  std::string text(1, "[({"[form_]);
  for (size_t index = 0; index < items_.size() && text.size() < kMostShown; ++index)
    text += (index == 0 ? "" : form_ == kDict && index % 2 ? ": " : ", ") + items_[index].Text();
  return text + "])}"[form_];
}

Value MakeString(std::string text) { return Value::Content(std::make_shared<String>(std::move(text))); }

bool AreEqual(const Value& one, const Value& other) {
  if (one.AsTensor() || other.AsTensor()) throw Declined();
  if (one.AsString() && other.AsString()) return *one.AsString() == *other.AsString();
  if (const Container *a = one.AsContainer(), *b = other.AsContainer(); a && b)
    return std::equal(a->items().begin(), a->items().end(), b->items().begin(), b->items().end(), AreEqual);
  if (one.content().index() != other.content().index()) return one.AsNumber() && one.AsNumber() == other.AsNumber();
  return one.content() == other.content();
}

Value MapTensors(const Value& value, const std::function<Value(const Held&)>& change) {
  if (const std::optional<Held> tensor = Hold(value)) return change(*tensor);
  const Container* const container = value.AsContainer();
  if (!container) return value;
  Container::Items items;
  for (const Value& item : container->items()) items.push_back(MapTensors(item, change));
  return Container::Make(container->form(), std::move(items));
}

}  // namespace torchrun::plan
