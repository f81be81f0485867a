#include "reader/pickle.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <set>

namespace torchrun::exported {
namespace {

struct Unreadable {};

// Any Python value. The result of a call has the function's name as its text, and the arguments as its items.
struct PythonValue {
  std::string_view text = {};
  std::optional<int64_t> integer = {};
  std::vector<PythonValue*> items = {};
  std::vector<PythonValue*> entries = {};  // keys and values, in turn
  PythonValue* state = nullptr;
};

// The opcodes are those of Python's pickletools, from protocol 2 to 4.
class PickleMachine {
 public:
  explicit PickleMachine(std::string_view pickle) : rest_(pickle) {}

  const PythonValue& Run() {
    for (uint8_t opcode; (opcode = Number(1)) != '.';) Execute(opcode);
    return Top();
  }

 private:
  void Execute(uint8_t opcode) {
    // clang-format off
    switch (opcode) {
      case 0x80: return void(Bytes(1));                                          // PROTO
      case 0x95: return void(Bytes(8));                                          // FRAME
      case '(': return marks_.push_back(stack_.size());                          // MARK
      case 'N': case ')': case ']': case '}': case 0x88: case 0x89: case 0x8f:   // None, bools, empty containers
        return Push({});
      case 'K': return Push({{}, Number(1)});                                    // BININT1
      case 'M': return Push({{}, Number(2)});                                    // BININT2
      case 'J': return Push({{}, static_cast<int32_t>(Number(4))});              // BININT
      case 0x8a: return PushLong(Bytes(Number(1)));                              // LONG1
      case 'G': return Push({Bytes(8)});                                         // BINFLOAT
      case 'X': case 'B': return Push({Bytes(Number(4))});                       // BINUNICODE, BINBYTES
      case 0x8c: case 'C': return Push({Bytes(Number(1))});                      // their short forms
      case 'c': Line(); return Push({Line()});                                   // GLOBAL, without its module
      case 0x93: return Push({Pop(2)[1]->text});                                 // STACK_GLOBAL
      case 't': case 0x91: return Push({{}, {}, PopToMark()});                   // TUPLE, FROZENSET
      case 0x85: case 0x86: case 0x87: return Push({{}, {}, Pop(opcode - 0x84)});  // TUPLE1 to TUPLE3
      case 'a': return Extend(&PythonValue::items, Pop(1));                      // APPEND
      case 'e': case 0x90: return Extend(&PythonValue::items, PopToMark());      // APPENDS, ADDITEMS
      case 's': return Extend(&PythonValue::entries, Pop(2));                    // SETITEM
      case 'u': return Extend(&PythonValue::entries, PopToMark());               // SETITEMS
      case 'R': case 0x81: return Call(Pop(2));                                  // REDUCE, NEWOBJ
      case 'b': return SetState(Pop(1)[0]);                                      // BUILD
      case 'Q': return;                                                          // BINPERSID: the id stays
      case 'q': case 'r': return Remember(Number(opcode == 'q' ? 1 : 4));        // BINPUT, LONG_BINPUT
      case 0x94: return Remember(memo_.size());                                  // MEMOIZE
      case 'h': case 'j': return Recall(Number(opcode == 'h' ? 1 : 4));          // BINGET, LONG_BINGET
      default: throw Unreadable();
    }
    // clang-format on
  }

  std::string_view Bytes(size_t count) {
    if (count > rest_.size()) throw Unreadable();
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  int64_t Number(size_t bytes) {
    int64_t number = 0;
    std::memcpy(&number, Bytes(bytes).data(), bytes);
    return number;
  }

  std::string_view Line() {
    const std::string_view line = Bytes(rest_.find('\n'));
    Bytes(1);
    return line;
  }

  void Push(PythonValue value) { stack_.push_back(&values_.emplace_back(std::move(value))); }

  void PushLong(std::string_view bytes) {
    int64_t number = !bytes.empty() && (bytes.back() & 0x80) ? -1 : 0;
    if (bytes.size() > sizeof number) return Push({});
    std::memcpy(&number, bytes.data(), bytes.size());
    Push({{}, number});
  }

  PythonValue& Top() {
    if (stack_.empty()) throw Unreadable();
    return *stack_.back();
  }

  std::vector<PythonValue*> Pop(size_t count) {
    if (count > stack_.size()) throw Unreadable();
    std::vector<PythonValue*> popped(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return popped;
  }

  std::vector<PythonValue*> PopToMark() {
    if (marks_.empty()) throw Unreadable();
    const size_t mark = marks_.back();
    marks_.pop_back();
    return Pop(stack_.size() - mark);
  }

  void Extend(std::vector<PythonValue*> PythonValue::* member, const std::vector<PythonValue*>& more) {
    (Top().*member).insert((Top().*member).end(), more.begin(), more.end());
  }

  void Call(const std::vector<PythonValue*>& parts) {
    // Arguments that are recalled again and again would be copied without bound.
    if ((copied_ += parts[1]->items.size()) > kMostPickleBytes) throw Unreadable();
    Push({parts[0]->text, {}, parts[1]->items});
  }

  void SetState(PythonValue* state) { Top().state = state; }
  void Remember(size_t key) { memo_[key] = &Top(); }

  void Recall(size_t key) {
    if (!memo_.count(key)) throw Unreadable();
    stack_.push_back(memo_[key]);
  }

  std::string_view rest_;
  std::deque<PythonValue> values_;
  std::vector<PythonValue*> stack_;
  std::vector<size_t> marks_;
  std::map<size_t, PythonValue*> memo_;
  size_t copied_ = 0;
};

std::vector<int64_t> IntegersIn(const PythonValue& tuple) {
  std::vector<int64_t> integers;
  for (const PythonValue* item : tuple.items) integers.push_back(item->integer.value_or(-1));
  return integers;
}

std::optional<PickledTensor> TensorOf(const PythonValue& value) {
  const bool is_parameter = StartsWith(value.text, "_rebuild_parameter") && !value.items.empty();
  const PythonValue& call = is_parameter ? *value.items[0] : value;
  // One that has attributes is pickled as (function, class, arguments, attributes).
  const bool has_attributes = call.text == "_rebuild_from_type_v2" && call.items.size() == 4;
  const std::string_view function = has_attributes ? call.items[0]->text : call.text;
  const std::vector<PythonValue*>& arguments = has_attributes ? call.items[2]->items : call.items;
  // A further argument says that the numbers are conjugated or negated.
  const size_t count = function == "_rebuild_tensor_v2" ? 6 : function == "_rebuild_tensor_v3" ? 7 : 0;
  if (count == 0 || arguments.size() != count || arguments[0]->items.size() < 3) return std::nullopt;
  return PickledTensor{std::string(arguments[0]->items[2]->text), arguments[1]->integer.value_or(-1),
                       IntegersIn(*arguments[2]), IntegersIn(*arguments[3])};
}

// A dict's item, or an object's attribute.
const PythonValue* EntryOf(const PythonValue& value, const Argument& key) {
  for (const PythonValue* holder : {&value, static_cast<const PythonValue*>(value.state)}) {
    for (size_t i = 0; holder && i + 1 < holder->entries.size(); i += 2) {
      const PythonValue& own = *holder->entries[i];
      if (key.kind == Argument::kString ? !own.integer && own.text == key.text : own.integer == key.integer)
        return holder->entries[i + 1];
    }
  }
  return nullptr;
}

class TensorFinder {
 public:
  explicit TensorFinder(const LeafShapes& shapes) : shapes_(shapes) {}
  std::vector<PickledTensor> found;

  void Match(const Tree& tree, const PythonValue& value) {
    if (tree.kind == Tree::kLeaf) {
      const auto& shape = shapes_.at(leaf_++);
      if (!shape) return;
      const auto tensor = TensorOf(value);
      if (!tensor || tensor->sizes != shape) throw Unreadable();
      return found.push_back(*tensor);
    }
    std::vector<const PythonValue*> children;
    if (tree.kind != Tree::kDict) children.assign(value.items.begin(), value.items.end());
    for (const Argument& key : tree.keys) children.push_back(EntryOf(value, key));
    if (children.size() != tree.children.size() || std::count(children.begin(), children.end(), nullptr))
      return MatchByShapes(tree.Leaves(), value);
    for (size_t i = 0; i < children.size(); ++i) Match(tree.children[i], *children[i]);
  }

 private:
  // A class may be flattened in another order than it is pickled in, so only shapes tell its tensors apart.
  void MatchByShapes(size_t leaves, const PythonValue& whole) {
    std::multimap<std::vector<int64_t>, PickledTensor> tensors;
    std::set<const PythonValue*> seen{nullptr};
    for (std::vector<const PythonValue*> pending{&whole}; !pending.empty();) {
      const PythonValue* value = pending.back();
      pending.pop_back();
      if (!seen.insert(value).second) continue;
      if (const auto tensor = TensorOf(*value)) {
        tensors.emplace(tensor->sizes, *tensor);
        continue;
      }
      pending.insert(pending.end(), value->items.begin(), value->items.end());
      pending.insert(pending.end(), value->entries.begin(), value->entries.end());
      pending.push_back(value->state);
    }
    for (; leaves > 0; --leaves) {
      const auto& shape = shapes_.at(leaf_++);
      if (!shape) continue;
      if (tensors.count(*shape) != 1) throw Unreadable();
      found.push_back(tensors.extract(*shape).mapped());
    }
  }

  const LeafShapes& shapes_;
  size_t leaf_ = 0;
};

}  // namespace

std::optional<std::vector<PickledTensor>> FindPickledTensors(std::string_view pickle, const Signature& signature,
                                                             const LeafShapes& shapes) try {
  if (pickle.size() > kMostPickleBytes) return std::nullopt;
  PickleMachine machine(pickle);
  const PythonValue& both = machine.Run();
  if (both.items.size() != 2) return std::nullopt;
  const PythonValue &positional = *both.items[0], &keywords = *both.items[1];
  TensorFinder finder(shapes);
  for (size_t i = 0; i < signature.names.size(); ++i) {
    const PythonValue* argument =
        i < positional.items.size() ? positional.items[i] : EntryOf(keywords, {Argument::kString, signature.names[i]});
    if (!argument) return std::nullopt;
    finder.Match(signature.arguments.children[i], *argument);
  }
  return std::move(finder.found);
} catch (const Unreadable&) {
  return std::nullopt;
}

}  // namespace torchrun::exported
