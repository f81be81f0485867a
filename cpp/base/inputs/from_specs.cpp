#include "base/inputs/from_specs.h"

#include <unistd.h>

#include "base/error.h"
#include "base/input_spec.h"
#include "base/inputs/random_tensors.h"
#include "base/json.h"
#include "base/text.h"

namespace torchrun {
namespace {

const Given* ItemOf(const Given* seen, size_t index) {
  const bool is_sequence = seen && (seen->type.kind == ValueType::kTuple || seen->type.kind == ValueType::kList);
  return is_sequence && index < seen->items.size() ? &seen->items[index] : nullptr;
}

const Given* ValueAt(const Given* seen, const Given& key) {
  for (size_t i = 0; seen && seen->type.kind == ValueType::kDict && i + 1 < seen->items.size(); i += 2) {
    const Given& own = seen->items[i];
    if (own.type.kind == key.type.kind && own.integer == key.integer && own.real == key.real && own.text == key.text)
      return &seen->items[i + 1];
  }
  return nullptr;
}

class InputMaker {
 public:
  InputMaker(const MethodSignature& method, const Settings& settings)
      : method_(method),
        specs_(settings.inputs),
        random_(settings.seed),
        keeps_values_(settings.seed == 0 && method.example_has_values) {}

  GivenArguments Make() {
    GivenArguments arguments(method_.parameters.size());
    for (argument_ = 0; argument_ < arguments.size() && HasPositional(); ++argument_)
      arguments[argument_] = FromSpecs(Current().type, Seen());
    const bool has_names = next_ < specs_.size() && NameInNext();
    while (next_ < specs_.size()) {
      const auto name = NameInNext();
      if (!name) throw Miscounted("Too many inputs were given.");
      argument_ = method_.IndexOf(*name);
      if (arguments[argument_]) throw Miscounted("The argument '" + *name + "' is given twice.");
      specs_[next_].erase(0, name->size() + 1);
      arguments[argument_] = FromSpecs(Current().type, Seen());
    }
    for (argument_ = 0; argument_ < arguments.size(); ++argument_) {
      if (arguments[argument_]) continue;
      if (Seen() && (specs_.empty() || has_names)) {
        Given& example = arguments[argument_].emplace();
        example.is_example = true;
        if (!keeps_values_) AddRandomTensorsLike(*Seen(), example.items);
      } else if (!Current().has_default) {
        throw Miscounted(specs_.empty() ? "The model records no input shapes, as only a traced or exported one does."
                                        : "Too few inputs were given.");
      }
    }
    return arguments;
  }

 private:
  const Parameter& Current() const { return method_.parameters[argument_]; }
  const Given* Seen() const { return Current().example ? &*Current().example : nullptr; }

  void AddRandomTensorsLike(const Given& seen, std::vector<Given>& tensors) {
    if (seen.type.kind == ValueType::kTensor) tensors.push_back(Random(seen.array.shape, seen.dtype));
    for (const Given& item : seen.items) AddRandomTensorsLike(item, tensors);
  }

  std::optional<std::string> NameIn(const std::string& spec) const {
    const std::string name = spec.substr(0, spec.find('='));
    const bool is_file = access(spec.c_str(), F_OK) == 0;
    return name != spec && method_.Find(name) && !is_file ? std::optional(name) : std::nullopt;
  }
  std::optional<std::string> NameInNext() const { return NameIn(specs_[next_]); }

  // Where text is due, "a=b" is text.
  bool HasPositional() const {
    return next_ < specs_.size() && (!NameInNext() || Current().type.Admits(ValueType::kString));
  }

  Error Miscounted(const std::string& cause) const {
    std::string example;
    for (const Parameter& parameter : method_.parameters) {
      if (parameter.has_default) break;
      example += Example(parameter.type, parameter);
    }
    return BadInput(
        cause + "\nIts signature is " + method_.text + ".",
        example.empty() ? "It needs no --input." : "Give --input for each argument, with your own sizes:" + example,
        code::kBadArguments);
  }

  static std::string Example(const ValueType& type, const Parameter& parameter) {
    if (const auto& seen = parameter.example; seen && seen->type.kind == ValueType::kTensor)
      return " --input " + ShapeText(seen->array.shape) + ":" + seen->dtype;
    switch (type.kind) {
      case ValueType::kInt:
        return " --input 4";
      case ValueType::kFloat:
        return " --input 0.5";
      case ValueType::kBool:
        return " --input true";
      case ValueType::kString:
        return " --input text";
      case ValueType::kTensor:
        return parameter.vocabulary ? " --input 1x128:int64" : " --input 1x3x224x224";
      case ValueType::kDict:
        return R"( --input '{"KEY": "1x3"}')";
      default:
        std::string parts;
        for (const ValueType& part : type.parts) parts += Example(part, parameter);
        return parts;
    }
  }

  const std::string& NextSpec() {
    if (next_ == specs_.size()) throw Miscounted("Too few inputs were given.");
    return specs_[next_++];
  }

  // Takes one input for each tensor and number, or one of JSON for a whole container.
  Given FromSpecs(const ValueType& declared, const Given* seen) {
    const ValueType& type = declared.kind == ValueType::kAny && seen ? seen->type : declared;
    const std::string& next = next_ < specs_.size() ? specs_[next_] : "";
    if (type.kind == ValueType::kOptional && next != "none" && next != "None") return FromSpecs(type.parts[0], seen);
    const bool may_nest = !type.parts.empty() || type.kind == ValueType::kAny;
    if (may_nest && (StartsWith(next, "[") || StartsWith(next, "{")) && access(next.c_str(), F_OK) != 0)
      return FromJson(ParseJson(NextSpec()), type, seen);
    if (type.kind == ValueType::kList) return ListFromSpecs(type, seen);
    Given made{type};
    if (type.kind == ValueType::kTuple) {
      for (const ValueType& part : type.parts) made.items.push_back(FromSpecs(part, ItemOf(seen, made.items.size())));
    } else if (type.kind == ValueType::kDict && seen && seen->type.kind == ValueType::kDict) {
      for (size_t i = 0; i < seen->items.size(); ++i)
        made.items.push_back(i % 2 ? FromSpecs(type.parts[1], &seen->items[i]) : seen->items[i]);
    } else {
      return FromSpec(NextSpec(), type, seen);
    }
    return made;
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

  Given FromJson(const Json& json, ValueType type, const Given* seen) {
    if (!json.is_structured())
      return FromSpec(json.is_string() ? json.get<std::string>() : json.is_null() ? "none" : Dump(json), type, seen);
    if (type.kind == ValueType::kAny && seen) type = seen->type;
    if (type.kind == ValueType::kAny && json.is_array()) type = {ValueType::kList, "List[Any]", {type}};
    if (type.kind == ValueType::kAny) type = {ValueType::kDict, "Dict[str, Any]", {{ValueType::kString, "str"}, type}};
    if (type.is_choice())
      return OfUnion(type, Dump(json), [&](const ValueType& member) { return FromJson(json, member, seen); });
    Given made{type};
    const bool is_tuple = type.kind == ValueType::kTuple && json.size() == type.parts.size();
    if (json.is_array() && (is_tuple || type.kind == ValueType::kList)) {
      for (size_t i = 0; i < json.size(); ++i)
        made.items.push_back(FromJson(json[i], type.parts[is_tuple ? i : 0], ItemOf(seen, i)));
      return made;
    }
    if (type.kind != ValueType::kDict || !json.is_object()) throw NotOfType(Dump(json), type);
    for (const auto& [name, item] : json.items()) {
      const Given* const example = ValueAt(seen, made.items.emplace_back(FromSpec(name, type.parts[0], nullptr)));
      made.items.push_back(FromJson(item, type.parts[1], example));
    }
    return made;
  }

  // As the first member that can take it. Numbers come before tensors, and text, which takes anything, is last.
  Given OfUnion(const ValueType& type, const std::string& text,
                const std::function<Given(const ValueType&)>& read) const {
    using T = ValueType;
    std::vector<T> members = type.parts;
    if (type.kind == T::kAny)
      members = {{T::kNumber, "number"}, {T::kBool, "bool"}, {T::kTensor, "Tensor"}, {T::kString, "str"}};
    const auto rank = [](const T& member) {
      const T::Kind order[] = {T::kFloat, T::kBool, T::kTensor, T::kString};
      return (std::find(std::begin(order), std::end(order), member.kind) - order + 1) % 5;
    };
    std::stable_sort(members.begin(), members.end(), [&](const T& a, const T& b) { return rank(a) < rank(b); });
    for (const T& member : members) {
      try {
        return read(member);
      } catch (const Error&) {
        if (member.kind == T::kTensor && Contains(text, ".npy")) throw;
      }
    }
    throw NotOfType(text, type);
  }

  Given FromSpec(const std::string& text, const ValueType& declared, const Given* seen) {
    const ValueType& type = declared.kind == ValueType::kAny && seen ? seen->type : declared;
    if ((text == "none" || text == "None") && type.Admits(ValueType::kNone)) return {{ValueType::kNone, "NoneType"}};
    if (type.kind == ValueType::kOptional) return FromSpec(text, type.parts[0], seen);
    if (type.kind == ValueType::kUnion || type.kind == ValueType::kAny)
      return OfUnion(type, text, [&](const ValueType& member) { return FromSpec(text, member, seen); });
    if (type.kind != ValueType::kTensor) return Scalar(text, type);

    const TensorSpec spec = ParseTensorSpec(text);
    if (!spec.file.empty()) return Given::OfTensor(ReadNpyFile(spec.file), spec.dtype);
    if (!spec.dtype.empty()) return Random(spec.shape, spec.dtype);
    const bool was_seen = seen && seen->type.kind == ValueType::kTensor;
    return Random(spec.shape, was_seen ? seen->dtype : Current().vocabulary ? "int64" : "float32");
  }

  // Numbers come as "1,2,3". Tensors take as many inputs as were traced, or else all but those of later arguments.
  Given ListFromSpecs(const ValueType& type, const Given* seen) {
    Given list{type};
    const ValueType& element = type.parts[0];
    if (element.kind != ValueType::kTensor) {
      for (const std::string& part : Split(NextSpec(), ','))
        list.items.push_back(FromSpec(Trim(part), element, nullptr));
      return list;
    }
    const size_t later = std::count_if(method_.parameters.begin() + argument_ + 1, method_.parameters.end(),
                                       [](const Parameter& parameter) { return !parameter.has_default; });
    const auto named =
        std::find_if(specs_.begin() + next_, specs_.end(), [&](const std::string& spec) { return NameIn(spec); });
    const size_t end = named != specs_.end() ? named - specs_.begin() : specs_.size() - std::min(later, specs_.size());
    do {
      list.items.push_back(FromSpecs(element, ItemOf(seen, list.items.size())));
    } while (ItemOf(seen, 0) ? ItemOf(seen, list.items.size()) != nullptr : next_ < end);
    return list;
  }

  Error NotOfType(const std::string& text, const ValueType& type) const {
    if (type.kind == ValueType::kOther) {
      return BadInput("The runner cannot make the " + type.name + " in " + method_.text + ".",
                      "Give the model a method that takes its tensors and numbers.", code::kBadArguments);
    }
    const bool nests = !type.parts.empty() && !type.is_choice();
    return Miscounted("--input " + text + " is not a value of type " + type.name +
                      (nests ? ". Write one as JSON." : "."));
  }

  Given Scalar(const std::string& text, const ValueType& type) const {
    using T = ValueType;
    if (type.kind == T::kString || type.kind == T::kDevice || type.kind == T::kEnum) {
      CheckText(text, type);
      return {type, 0, 0, 0, text};
    }
    if (const auto integer = ParseInteger(text); integer && type.Admits(T::kInt)) return {{T::kInt, "int"}, *integer};
    if (const auto real = ParseReal(text); real && type.Admits(T::kFloat)) return {{T::kFloat, "float"}, 0, *real};
    if (type.kind == T::kBool) {
      if (text == "true" || text == "True" || text == "1") return {type, 1};
      if (text == "false" || text == "False" || text == "0") return {type, 0};
    }
    if (type.kind == T::kComplex) {
      char* rest = nullptr;
      const double first = std::strtod(text.c_str(), &rest);
      const std::string second = rest == text.c_str() ? "?" : rest;
      if (second.empty() || second == "j") return second.empty() ? Given{type, 0, first} : Given{type, 0, 0, first};
      if (const auto imaginary = ParseReal(second.substr(0, second.size() - 1)); imaginary && EndsWith(second, "j"))
        return {type, 0, first, *imaginary};
    }
    throw NotOfType(text, type);
  }

  Given Random(const Shape& shape, const std::string& dtype) {
    return Given::OfTensor(random_.Make(shape, dtype, Current().vocabulary), dtype);
  }

  const MethodSignature& method_;
  std::vector<std::string> specs_;
  RandomTensors random_;
  const bool keeps_values_;
  size_t next_ = 0, argument_ = 0;
};

}  // namespace

GivenArguments ArgumentsFromSpecs(const MethodSignature& method, const Settings& settings) {
  return InputMaker(method, settings).Make();
}

}  // namespace torchrun
