#include "lowering/model/arguments.h"

#include "lowering/model/given.h"

namespace torchrun {
namespace {

class ArgumentReader {
 public:
  explicit ArgumentReader(Inputs inputs) : next_(inputs.values), end_(inputs.values + inputs.count) {}
  bool AtEnd() const { return next_ >= end_; }

  bool AtKeywords() const { return next_->kind == TORCHRUN_KEYWORDS; }

  void ReadKeywords(const c10::FunctionSchema& schema, std::vector<std::optional<c10::IValue>>& arguments) {
    const MethodSignature signature = SignatureOf(schema);
    for (int64_t left = next_++->count; left > 0; --left) {
      const std::string name = ReadItem(c10::StringType::get(), 0).toStringRef();
      const size_t index = signature.IndexOf(name);
      arguments.resize(std::max(arguments.size(), index + 1));
      if (arguments[index]) throw RepeatedArgument(name);
      arguments[index] = Read(schema.arguments()[index + 1].type());
    }
    if (!AtEnd()) throw BadInput("An argument follows the keywords.", "Put them last.", code::kBadArguments);
  }

  // A value that does not suit `type` is passed on as it is, for the schema to refuse by name.
  c10::IValue Read(c10::TypePtr type, int depth = 0) {
    CheckNesting(depth);
    if (AtEnd()) throw BadInput("A container has fewer items than its count says.", "Check the torchrun_value array.");
    if (const auto optional = type->cast<c10::OptionalType>()) type = optional->getElementType();
    if (type->kind() == c10::TypeKind::UnionType) type = MemberForNext(type);
    const torchrun_value& value = *next_++;
    switch (value.kind) {
      case TORCHRUN_NONE:
        return {};
      case TORCHRUN_BOOLEAN:
        return value.integer != 0;
      case TORCHRUN_INTEGER:
        return type->kind() == c10::TypeKind::FloatType ? c10::IValue(static_cast<double>(value.integer))
                                                        : value.integer;
      case TORCHRUN_REAL:
        return value.real;
      case TORCHRUN_STRING:
        return FromText(std::string(static_cast<const char*>(value.data), value.count), type);
      case TORCHRUN_TENSOR:
        return BorrowTensor(value);
      case TORCHRUN_TUPLE:
      case TORCHRUN_LIST:
        return ReadSequence(value.count, type, depth + 1);
      case TORCHRUN_DICT:
        return ReadDict(value.count, type, depth + 1);
    }
    throw BadInput(Format("%d is not a kind of value.", value.kind), "Use a torchrun_kind.");
  }

 private:
  // Only a container needs its type to be read.
  c10::TypePtr MemberForNext(const c10::TypePtr& type) const {
    for (const c10::TypePtr& member : type->containedTypes()) {
      const bool is_sequence = member->kind() == c10::TypeKind::ListType || member->kind() == c10::TypeKind::TupleType;
      if (next_->kind == TORCHRUN_DICT ? member->kind() == c10::TypeKind::DictType : is_sequence) return member;
    }
    return c10::AnyType::get();
  }

  c10::IValue ReadItem(const c10::TypePtr& type, int depth) {
    c10::IValue item = Read(type, depth);
    if (!item.type()->isSubtypeOf(*type)) {
      throw BadInput("A list or dict of " + type->annotation_str() + " holds a " + item.type()->annotation_str() + ".",
                     "Pass what the model's signature asks for.");
    }
    return item;
  }

  c10::IValue ReadSequence(int64_t count, const c10::TypePtr& type, int depth) {
    if (const auto list_type = type->cast<c10::ListType>()) {
      c10::impl::GenericList list(list_type->getElementType());
      for (int64_t i = 0; i < count; ++i) list.push_back(ReadItem(list_type->getElementType(), depth));
      return list;
    }
    const auto tuple_type = type->cast<c10::TupleType>();
    const bool fits = tuple_type && static_cast<int64_t>(tuple_type->elements().size()) == count;
    std::vector<c10::IValue> items;
    for (int64_t i = 0; i < count; ++i)
      items.push_back(Read(fits ? tuple_type->elements()[i] : c10::AnyType::get(), depth));
    if (fits && tuple_type->name()) return c10::ivalue::Tuple::createNamed(std::move(items), tuple_type);
    return c10::ivalue::Tuple::create(std::move(items));
  }

  c10::IValue ReadDict(int64_t count, const c10::TypePtr& type, int depth) {
    const auto dict_type =
        type->kind() == c10::TypeKind::AnyType ? c10::DictType::create(type, type) : type->cast<c10::DictType>();
    if (!dict_type)
      throw BadInput("A dict was given for a " + type->annotation_str() + ".",
                     "Pass what the model's signature asks for.");
    c10::impl::GenericDict dict(dict_type->getKeyType(), dict_type->getValueType());
    for (int64_t i = 0; i < count; ++i) {
      c10::IValue key = ReadItem(dict_type->getKeyType(), depth);
      dict.insert_or_assign(std::move(key), ReadItem(dict_type->getValueType(), depth));
    }
    return dict;
  }

  const torchrun_value* next_;
  const torchrun_value* end_;
};

}  // namespace

MethodSignature SignatureOf(const c10::FunctionSchema& schema) {
  MethodSignature signature{schema.name(), ""};
  for (const c10::Argument& argument : at::ArrayRef(schema.arguments()).slice(1))
    signature.parameters.push_back({argument.name(), Described(argument.type()), argument.default_value().has_value()});
  return signature;
}

Stack WithDefaults(std::vector<std::optional<c10::IValue>> given, const c10::FunctionSchema& schema) {
  while (!given.empty() && !given.back()) given.pop_back();
  Stack arguments;
  for (std::optional<c10::IValue>& argument : given) {
    if (!argument) argument = schema.arguments()[arguments.size() + 1].default_value();
    if (!argument) throw MissingArgument(schema.arguments()[arguments.size() + 1].name());
    arguments.push_back(std::move(*argument));
  }
  return arguments;
}

c10::IValue ValueOfType(Inputs inputs, const c10::TypePtr& type) { return ArgumentReader(inputs).Read(type); }

Stack ToArguments(Inputs inputs, const c10::FunctionSchema& schema) {
  Stack arguments;
  arguments.reserve(schema.arguments().size());
  ArgumentReader reader(inputs);
  while (!reader.AtEnd() && !reader.AtKeywords()) {
    const size_t position = arguments.size() + 1;
    arguments.push_back(
        reader.Read(position < schema.arguments().size() ? schema.arguments()[position].type() : c10::AnyType::get()));
  }
  if (reader.AtEnd()) return arguments;
  std::vector<std::optional<c10::IValue>> all(arguments.begin(), arguments.end());
  reader.ReadKeywords(schema, all);
  return WithDefaults(std::move(all), schema);
}

}  // namespace torchrun
