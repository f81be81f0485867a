#include "api/example_inputs.h"

#include <unistd.h>

#include "api/random_tensors.h"
#include "base/error.h"
#include "base/input_spec.h"
#include "base/json.h"
#include "base/npy.h"
#include "base/text.h"
#include "lowering/model/samples.h"

namespace torchrun {
namespace {

using TypeKind = c10::TypeKind;

std::vector<c10::IValue> ItemsOf(const c10::IValue* seen) {
  if (seen && seen->isTuple()) return seen->toTupleRef().elements().vec();
  return seen && seen->isList() ? seen->toListRef().vec() : std::vector<c10::IValue>();
}

const c10::IValue* ItemAt(const std::vector<c10::IValue>& items, size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

class InputMaker {
 public:
  InputMaker(const Method& method, const Settings& settings)
      : method_(method),
        specs_(settings.inputs),
        random_(settings.seed),
        keeps_values_(settings.seed == 0 && method.example() && method.example()->has_values) {}

  Stack Make() {
    const auto& parameters = method_.schema().arguments();
    std::vector<std::optional<c10::IValue>> arguments(parameters.size() - 1);
    for (argument_ = 0; argument_ < arguments.size() && HasPositional(); ++argument_)
      arguments[argument_] = FromSpecs(Type(), Seen());
    const bool has_names = next_ < specs_.size() && NameInNext();
    while (next_ < specs_.size()) {
      const auto name = NameInNext();
      if (!name) throw Miscounted("Too many inputs were given.");
      argument_ = IndexOfArgument(method_.schema(), *name);
      if (arguments[argument_]) throw Miscounted("The argument '" + *name + "' is given twice.");
      specs_[next_].erase(0, name->size() + 1);
      arguments[argument_] = FromSpecs(Type(), Seen());
    }
    for (argument_ = 0; argument_ < arguments.size(); ++argument_) {
      if (arguments[argument_]) continue;
      if (Seen() && (specs_.empty() || has_names)) {
        arguments[argument_] = MapTensors(*Seen(), [&](const at::Tensor& like) {
          return keeps_values_ ? like : Random(like.sizes().vec(), like.scalar_type());
        });
      } else if (!parameters[argument_ + 1].default_value()) {
        throw Miscounted(specs_.empty() ? "The model records no input shapes, as only a traced or exported one does."
                                        : "Too few inputs were given.");
      }
    }
    return WithDefaults(std::move(arguments), method_.schema());
  }

 private:
  const c10::TypePtr& Type() const { return method_.schema().arguments()[argument_ + 1].type(); }
  const c10::IValue* Seen() const {
    return method_.example() ? ItemAt(method_.example()->arguments, argument_) : nullptr;
  }

  std::optional<std::string> NameIn(const std::string& spec) const {
    const std::string name = spec.substr(0, spec.find('='));
    const auto index = method_.schema().argumentIndexWithName(name);
    const bool is_file = access(spec.c_str(), F_OK) == 0;
    return name != spec && index > 0 && !is_file ? std::optional(name) : std::nullopt;
  }
  std::optional<std::string> NameInNext() const { return NameIn(specs_[next_]); }

  // Where text is due, "a=b" is text.
  bool HasPositional() const {
    return next_ < specs_.size() && (!NameInNext() || c10::StringType::get()->isSubtypeOf(*Type()));
  }

  Error Miscounted(const std::string& cause) const {
    std::string example;
    const auto& parameters = method_.schema().arguments();
    for (size_t i = 1; i < parameters.size() && !parameters[i].default_value(); ++i)
      example += Example(parameters[i].type(), i - 1);
    return BadInput(
        cause + "\nIts signature is " + method_.Signature() + ".",
        example.empty() ? "It needs no --input." : "Give --input for each argument, with your own sizes:" + example,
        code::kBadArguments);
  }

  std::string Example(const c10::TypePtr& type, size_t argument) const {
    const c10::IValue* seen = method_.example() ? ItemAt(method_.example()->arguments, argument) : nullptr;
    if (seen && seen->isTensor()) return " --input " + DescribeArguments({*seen})[0];
    switch (type->kind()) {
      case TypeKind::IntType:
        return " --input 4";
      case TypeKind::FloatType:
        return " --input 0.5";
      case TypeKind::BoolType:
        return " --input true";
      case TypeKind::StringType:
        return " --input text";
      case TypeKind::TensorType:
        return method_.VocabularyOf(argument) ? " --input 1x128:int64" : " --input 1x3x224x224";
      case TypeKind::DictType:
        return R"( --input '{"KEY": "1x3"}')";
      default:
        std::string parts;
        for (const c10::TypePtr& inner : type->containedTypes()) {
          if (inner->kind() != TypeKind::NoneType) parts += Example(inner, argument);
        }
        return parts;
    }
  }

  const std::string& NextSpec() {
    if (next_ == specs_.size()) throw Miscounted("Too few inputs were given.");
    return specs_[next_++];
  }

  // Takes one input for each tensor and number, or one of JSON for a whole container.
  c10::IValue FromSpecs(c10::TypePtr type, const c10::IValue* seen) {
    if (type->kind() == TypeKind::AnyType && seen) type = c10::unshapedType(seen->type());
    const std::string& next = next_ < specs_.size() ? specs_[next_] : "";
    if (const auto optional = type->cast<c10::OptionalType>(); optional && next != "none" && next != "None")
      return FromSpecs(optional->getElementType(), seen);
    const bool may_nest = !type->containedTypes().empty() || type->kind() == TypeKind::AnyType;
    if (may_nest && (StartsWith(next, "[") || StartsWith(next, "{")) && access(next.c_str(), F_OK) != 0)
      return FromJson(ParseJson(NextSpec()), type, seen);
    if (const auto tuple = type->cast<c10::TupleType>()) {
      const std::vector<c10::IValue> examples = ItemsOf(seen);
      std::vector<c10::IValue> items;
      for (const c10::TypePtr& element : tuple->elements())
        items.push_back(FromSpecs(element, ItemAt(examples, items.size())));
      return c10::ivalue::Tuple::createNamed(std::move(items), tuple);
    }
    if (const auto list = type->cast<c10::ListType>()) return ListFromSpecs(list->getElementType(), ItemsOf(seen));
    if (const auto dict = type->cast<c10::DictType>(); dict && seen && seen->isGenericDict()) {
      c10::impl::GenericDict made(dict->getKeyType(), dict->getValueType());
      for (const auto& entry : seen->toGenericDict())
        made.insert(entry.key(), FromSpecs(dict->getValueType(), &entry.value()));
      return made;
    }
    return FromSpec(NextSpec(), type, seen);
  }

  Json ParseJson(const std::string& text) const {
    const auto limit = [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kMaxNesting) throw Miscounted(Format("An --input is nested more than %d deep.", kMaxNesting));
      return true;
    };
    Json parsed = Json::parse(text, limit, /*allow_exceptions=*/false);
    if (parsed.is_discarded())
      throw Miscounted("--input " + text + " is not JSON. Shapes and files in it need double quotes.");
    return parsed;
  }

  c10::IValue FromJson(const Json& json, c10::TypePtr type, const c10::IValue* seen) {
    if (!json.is_structured())
      return FromSpec(json.is_string() ? json.get<std::string>() : json.is_null() ? "none" : Dump(json), type, seen);
    if (type->kind() == TypeKind::AnyType)
      type = seen              ? c10::unshapedType(seen->type())
             : json.is_array() ? c10::TypePtr(c10::ListType::create(type))
                               : c10::DictType::create(c10::StringType::get(), type);
    if (type->isUnionType())
      return OfUnion(type, Dump(json), [&](const c10::TypePtr& member) { return FromJson(json, member, seen); });
    const std::vector<c10::IValue> examples = ItemsOf(seen);
    if (const auto tuple = type->cast<c10::TupleType>();
        tuple && json.is_array() && json.size() == tuple->elements().size()) {
      std::vector<c10::IValue> items;
      for (const Json& item : json)
        items.push_back(FromJson(item, tuple->elements()[items.size()], ItemAt(examples, items.size())));
      return c10::ivalue::Tuple::createNamed(std::move(items), tuple);
    }
    if (const auto list = type->cast<c10::ListType>(); list && json.is_array()) {
      c10::impl::GenericList made(list->getElementType());
      for (const Json& item : json)
        made.push_back(FromJson(item, list->getElementType(), ItemAt(examples, made.size())));
      return made;
    }
    const auto dict = type->cast<c10::DictType>();
    if (!dict || !json.is_object()) throw NotOfType(Dump(json), type);
    c10::impl::GenericDict made(dict->getKeyType(), dict->getValueType());
    for (const auto& [name, item] : json.items()) {
      const c10::IValue key = FromSpec(name, dict->getKeyType(), nullptr);
      const bool was_seen = seen && seen->isGenericDict() && seen->toGenericDict().contains(key);
      const c10::IValue example = was_seen ? seen->toGenericDict().at(key) : c10::IValue();
      made.insert_or_assign(key, FromJson(item, dict->getValueType(), was_seen ? &example : nullptr));
    }
    return made;
  }

  // As the first member that can take it. Numbers come before tensors, and text, which takes anything, is last.
  c10::IValue OfUnion(const c10::TypePtr& type, const std::string& text,
                      const std::function<c10::IValue(const c10::TypePtr&)>& read) const {
    std::vector<c10::TypePtr> members = type->containedTypes().vec();
    if (type->kind() == TypeKind::AnyType)
      members = {c10::NumberType::get(), c10::BoolType::get(), c10::TensorType::get(), c10::StringType::get()};
    const auto rank = [](const c10::TypePtr& member) {
      const TypeKind order[] = {TypeKind::FloatType, TypeKind::BoolType, TypeKind::TensorType, TypeKind::StringType};
      return (std::find(std::begin(order), std::end(order), member->kind()) - order + 1) % 5;
    };
    std::stable_sort(members.begin(), members.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    for (const c10::TypePtr& member : members) {
      try {
        return read(member);
      } catch (const Error&) {
        if (member->kind() == TypeKind::TensorType && Contains(text, ".npy")) throw;
      }
    }
    throw NotOfType(text, type);
  }

  c10::IValue FromSpec(const std::string& text, c10::TypePtr type, const c10::IValue* seen) {
    if (type->kind() == TypeKind::AnyType && seen) type = c10::unshapedType(seen->type());
    if ((text == "none" || text == "None") && c10::NoneType::get()->isSubtypeOf(*type)) return {};
    if (const auto optional = type->cast<c10::OptionalType>()) return FromSpec(text, optional->getElementType(), seen);
    if (type->isUnionType() || type->kind() == TypeKind::AnyType)
      return OfUnion(type, text, [&](const c10::TypePtr& member) { return FromSpec(text, member, seen); });
    if (type->kind() != TypeKind::TensorType) return Scalar(text, type);

    const TensorSpec spec = ParseTensorSpec(text);
    std::optional<at::ScalarType> dtype;
    if (!spec.dtype.empty()) dtype = ScalarTypeNamed(spec.dtype);
    if (!spec.file.empty()) {
      Array array = ReadNpyFile(spec.file);
      const at::Tensor stored = BorrowTensor(array.View());
      return stored.to(dtype.value_or(stored.scalar_type()), /*non_blocking=*/false, /*copy=*/true);
    }
    if (!dtype && seen && seen->isTensor()) dtype = seen->toTensor().scalar_type();
    return Random(spec.shape, dtype.value_or(method_.VocabularyOf(argument_) ? at::kLong : at::kFloat));
  }

  // Numbers come as "1,2,3". Tensors take as many inputs as were traced, or else all but those of later arguments.
  c10::IValue ListFromSpecs(const c10::TypePtr& element, const std::vector<c10::IValue>& examples) {
    c10::impl::GenericList list(element);
    if (element->kind() != TypeKind::TensorType) {
      for (const std::string& part : Split(NextSpec(), ',')) list.push_back(FromSpec(Trim(part), element, nullptr));
      return list;
    }
    const auto& parameters = method_.schema().arguments();
    const size_t later = std::count_if(parameters.begin() + argument_ + 2, parameters.end(),
                                       [](const c10::Argument& parameter) { return !parameter.default_value(); });
    const auto named =
        std::find_if(specs_.begin() + next_, specs_.end(), [&](const std::string& spec) { return NameIn(spec); });
    const size_t end = named != specs_.end() ? named - specs_.begin() : specs_.size() - std::min(later, specs_.size());
    do {
      list.push_back(FromSpecs(element, ItemAt(examples, list.size())));
    } while (examples.empty() ? next_ < end : list.size() < examples.size());
    return list;
  }

  Error NotOfType(const std::string& text, const c10::TypePtr& type) const {
    if (type->cast<c10::ClassType>() || type->cast<c10::FutureType>() || type->cast<c10::GeneratorType>()) {
      return BadInput("The runner cannot make the " + type->annotation_str() + " in " + method_.Signature() + ".",
                      "Give the model a method that takes its tensors and numbers.", code::kBadArguments);
    }
    const bool nests = !type->containedTypes().empty() && !type->isUnionType();
    return Miscounted("--input " + text + " is not a value of type " + type->annotation_str() +
                      (nests ? ". Write one as JSON." : "."));
  }

  c10::IValue Scalar(const std::string& text, const c10::TypePtr& type) const {
    const TypeKind kind = type->kind();
    const bool is_number = kind == TypeKind::NumberType;
    if (kind == TypeKind::StringType || kind == TypeKind::DeviceObjType || kind == TypeKind::EnumType)
      return FromText(text, type);
    if (const auto integer = ParseInteger(text); integer && (kind == TypeKind::IntType || is_number)) return *integer;
    if (const auto real = ParseReal(text); real && (kind == TypeKind::FloatType || is_number)) return *real;
    if (kind == TypeKind::BoolType) {
      if (text == "true" || text == "True" || text == "1") return true;
      if (text == "false" || text == "False" || text == "0") return false;
    }
    if (kind == TypeKind::ComplexType) {
      char* rest = nullptr;
      const double first = std::strtod(text.c_str(), &rest);
      const std::string second = rest == text.c_str() ? "?" : rest;
      if (second.empty() || second == "j")
        return second.empty() ? c10::complex<double>(first, 0) : c10::complex<double>(0, first);
      if (const auto imaginary = ParseReal(second.substr(0, second.size() - 1)); imaginary && EndsWith(second, "j"))
        return c10::complex<double>(first, *imaginary);
    }
    throw NotOfType(text, type);
  }

  at::Tensor Random(const Shape& shape, at::ScalarType dtype) {
    return random_.Make(shape, dtype, method_.VocabularyOf(argument_));
  }

  const Method& method_;
  std::vector<std::string> specs_;
  RandomTensors random_;
  const bool keeps_values_;
  size_t next_ = 0, argument_ = 0;
};

}  // namespace

Stack ExampleInputs(const Method& method, const Settings& settings) {
  const std::optional<std::string>& folder = settings.first_of ? settings.first_of : settings.dataset;
  if (folder && settings.inputs.empty()) return ReadSample(*folder + "/" + ListSamples(*folder)[0], method);
  return InputMaker(method, settings).Make();
}

bool ReplacesLostValues(const Method& method, const Settings& settings) {
  const bool leaves_some_out = settings.inputs.size() < method.schema().arguments().size() - 1;
  return method.example() && method.example()->has_lost_values && leaves_some_out && settings.seed == 0 &&
         !settings.dataset && !settings.first_of;
}

}  // namespace torchrun
