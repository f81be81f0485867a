// TorchScript's lists, tuples, dicts and strings, and its exceptions.
#include "plan/operators/views.h"

namespace torchrun::plan::operators {
namespace {

template <Container::Form kForm>
void Construct(Op& op) {
  Container::Items items;
  items.reserve(op.input_count());
  for (size_t input = 0; input < op.input_count(); ++input) items.push_back(op[input]);
  op.Give(Container::Make(kForm, std::move(items)));
}

void ConstructDict(Op& op) {
  Construct<Container::kDict>(op);
  for (size_t one = 0; one < op.input_count(); one += 2) {
    for (size_t other = 0; other < one; other += 2) Only(!AreEqual(op[one], op[other]));
  }
}

void Unpack(Op& op) {
  Require(op.Items(0).size() == op.output_count(), "a sequence does not have as many items as it is unpacked to");
  for (const Value& item : op.Items(0)) op.Give(item);
}

size_t IndexIn(const Container& sequence, const Value& given) {
  const int64_t length = sequence.items().size(), index = given.integer();
  Require(index >= -length && index < length, "a list's index is out of range");
  return index < 0 ? index + length : index;
}

void GetItem(Op& op) {
  const Container& container = op.ContainerAt(0);
  if (container.form() != Container::kDict) return op.Give(container.items()[IndexIn(container, op[1])]);
  const Value* const found = container.Find(op[1]);
  if (!found) throw std::runtime_error("a dict has no key " + op[1].Text());
  op.Give(*found);
}

void SetItem(Container& container, const Value& key, const Value& item) {
  if (container.form() != Container::kDict) return container.Put(IndexIn(container, key), item);
  Only(!key.AsContainer() && !item.AsContainer());
  if (!container.Find(key)) container.Put(container.items().size(), key);
  const Value* const place = container.Find(key);
  Only(place);  // a NaN is no key
  container.Put(place - container.items().data(), item);
}

void Append(Container& list, const Value& item) {
  Only(list.form() == Container::kList);
  list.Put(list.items().size(), item);
}

void Extend(Op& op) {
  for (const Value& item : Container::Items(op.Items(1))) Append(op.ContainerAt(0), item);
  if (op.output_count()) op.Give(op[0]);
}

void Length(Op& op) {
  if (op[0].AsString()) return op.Give(Value(static_cast<int64_t>(op.Text(0).size())));
  if (const Container* container = op[0].AsContainer())
    return op.Give(Value(container->Length().value_or(container->items().size() / 2)));
  Only(op.TensorAt(0).rank());
  op.Give(Value(op.TensorAt(0).sizes[0]));
}

void HasItem(Op& op) {
  const Container& container = op.ContainerAt(0);
  const auto is_it = [&](const Value& item) { return AreEqual(item, op[1]); };
  op.Give(Value(container.form() == Container::kDict
                    ? container.Find(op[1]) != nullptr
                    : std::any_of(container.items().begin(), container.items().end(), is_it)));
}

void SliceList(Op& op) {
  const int64_t step = op.Integer(3, 1);
  const auto [start, length] = SliceOf(op.Items(0).size(), op.Integer(1, 0), op.Integer(2, INT64_MAX), step);
  Container::Items items;
  for (int64_t index = 0; index < length; ++index) items.push_back(op.Items(0)[start + index * step]);
  op.GiveList(std::move(items));
}

template <size_t kFirst>
void ListOfDict(Op& op) {
  Container::Items items;
  for (size_t index = kFirst; index < op.Items(0).size(); index += 2) items.push_back(op.Items(0)[index]);
  op.GiveList(std::move(items));
}

// Of two things of which one is None or a bool. Whether two tensors are one object is not kept.
bool AreSame(const Op& op) {
  Only(!op[0].object() || !op[1].object());
  return op[0].content() == op[1].content();
}

void FormatText(Op& op) {
  std::string text(op.Text(0));
  for (size_t input = 1, at = 0; input < op.input_count() && (at = text.find("{}", at)) != text.npos; ++input) {
    const std::string item = op[input].Text();
    Only(text.size() + item.size() <= Container::kMostItems);
    text.replace(at, 2, item);
    at += item.size();
  }
  op.Give(MakeString(std::move(text)));
}

}  // namespace

// clang-format off
Operators Containers() {
  Operators containers = {
    {"ListConstruct", "*", Construct<Container::kList>},
    {"TupleConstruct", "*", Construct<Container::kTuple>},
    {"DictConstruct", "*", ConstructDict},
    {"ListUnpack", "*", Unpack},
    {"__getitem__", "list|self|tup idx|key|i", GetItem},
    {"_set_item", "l idx el|v", [](Op& op) {
      SetItem(op.ContainerAt(0), op[1], op[2]);
      if (op.output_count()) op.Give(op[0]);
    }},
    {"append", "self el", [](Op& op) { Append(op.ContainerAt(0), op[1]); op.Give(op[0]); }},
    {"extend", "self other|b", Extend},
    {"len", "*", Length},
    {"list", "l", [](Op& op) { op.GiveList(op.Items(0)); }},
    {"slice.list", "l start end step", SliceList},
    {"keys", "self", ListOfDict<0>},
    {"values.dict", "self", ListOfDict<1>},
    {"__contains__", "l|dict item|key", HasItem},
    {"__is__", "*", [](Op& op) { op.Give(Value(AreSame(op))); }},
    {"__isnot__", "*", [](Op& op) { op.Give(Value(!AreSame(op))); }},
    {"Uninitialized", "*", [](Op& op) { op.Give(Value()); }},
    {"format", "*", FormatText},
    {"RaiseException", "*", [](Op& op) { throw std::runtime_error(op[0].Text()); }},
  };
  for (Operator& each : containers) each.computes = false;
  return containers;
}
// clang-format on

}  // namespace torchrun::plan::operators
