#include "runtime/plan_values.h"

#include "plan/operators/copying.h"
#include "session/arena.h"

namespace torchrun {
namespace {

using plan::Container, plan::Held, plan::Type;

// In the order of torchrun_dtype.
constexpr std::array<Type, kDTypes.size()> kPlanTypes = {
    Type::kFloat32, Type::kFloat64, Type::kFloat16, Type::kInt64,     Type::kInt32,     Type::kInt16,
    Type::kInt8,    Type::kUint8,   Type::kBool,    Type::kComplex64, Type::kComplex128};

Held Borrowed(const torchrun_value& value) {
  const bool fits = value.count >= 0 && value.count <= plan::kMostAxes;
  Held tensor{plan::Tensor::Dense(fits ? plan::Axes(value.shape, value.shape + value.count) : plan::Axes())};
  if (!fits || !AreWithin(tensor.sizes)) {
    throw BadInput(Format("A plan takes tensors of up to %d axes and 2^31 items.", plan::kMostAxes),
                   "Run the model's own file.", code::kBadArguments);
  }
  tensor.type = kPlanTypes[DTypeOf(value.dtype).code];
  tensor.data = value.data;
  return tensor;
}

plan::Value Copied(const kernels::Context& context, const plan::Tensor& from, plan::Tensor layout, Type type) {
  if (!plan::operators::CanConvert(from.type, type))
    throw BadInput(Format("A plan cannot convert %s to %s.", NameOf(from.type), NameOf(type)),
                   "Give a file of that type.");
  layout.type = type;
  plan::Value copy = plan::OwnTensor::Make(layout, AllocateFromHeap(layout.bytes()));
  plan::operators::CopyItems(context, *copy.AsTensor(), from);
  return copy;
}

const ValueType kAnyType;

class PlanArgumentReader {
 public:
  PlanArgumentReader(Inputs inputs, const plan::SavedMethod& method)
      : next_(inputs.values),
        end_(inputs.values + inputs.count),
        method_(method),
        parameters_(method.signature.parameters) {}

  PlanArguments ReadAll() {
    PlanArguments arguments;
    arguments.reserve(parameters_.size());
    for (; next_ < end_ && next_->kind != TORCHRUN_KEYWORDS; ++parameter_) {
      if (parameter_ == parameters_.size()) throw Refused("Too many arguments were given.");
      arguments.push_back(Read(parameters_[parameter_].type, 0));
    }
    if (next_ == end_ && arguments.size() == parameters_.size()) return arguments;
    std::vector<bool> is_given(arguments.size(), true);
    is_given.resize(parameters_.size());
    arguments.insert(arguments.end(), method_.defaults.begin() + arguments.size(), method_.defaults.end());
    for (int64_t left = next_ < end_ ? next_++->count : 0; left > 0; --left) {
      const std::string name = Read(kAnyType, 0).Text();
      parameter_ = method_.signature.IndexOf(name);
      if (is_given[parameter_]) throw RepeatedArgument(name);
      is_given[parameter_] = true;
      arguments[parameter_] = Read(parameters_[parameter_].type, 0);
    }
    if (next_ < end_) throw BadInput("An argument follows the keywords.", "Put them last.", code::kBadArguments);
    for (size_t index = 0; index < parameters_.size(); ++index) {
      if (!is_given[index] && !parameters_[index].has_default) throw MissingArgument(parameters_[index].name);
    }
    return arguments;
  }

 private:
  Error Refused(const std::string& cause) const {
    return BadInput(cause, "Its signature is " + method_.signature.text + ".", code::kBadArguments);
  }

  static bool Takes(const ValueType& type, const torchrun_value& value) {
    using T = ValueType;
    if (type.is_choice()) return (type.kind == T::kOptional && value.kind == TORCHRUN_NONE) || MemberFor(type, value);
    switch (value.kind) {
      case TORCHRUN_NONE:
        return type.Admits(T::kNone);
      case TORCHRUN_BOOLEAN:
        return type.Admits(T::kBool);
      case TORCHRUN_INTEGER:
        return type.Admits(T::kInt) || type.kind == T::kFloat;
      case TORCHRUN_REAL:
        return type.Admits(T::kFloat);
      case TORCHRUN_STRING:
        return type.Admits(T::kString) || type.kind == T::kDevice || type.kind == T::kEnum;
      case TORCHRUN_TENSOR:
        return type.Admits(T::kTensor);
      case TORCHRUN_TUPLE:
      case TORCHRUN_LIST:
        return type.Admits(T::kList) ||
               (type.kind == T::kTuple && type.parts.size() == static_cast<size_t>(value.count));
    }
    return value.kind == TORCHRUN_DICT && type.Admits(T::kDict);
  }

  // An integer becomes a real only where it cannot stay one.
  static const ValueType* MemberFor(const ValueType& choice, const torchrun_value& value) {
    const ValueType* found = nullptr;
    for (const ValueType& member : choice.parts) {
      if ((!found || found->kind == ValueType::kFloat) && Takes(member, value)) found = &member;
    }
    return found;
  }

  plan::Value Read(const ValueType& type, int depth) {
    CheckNesting(depth + 1);
    if (next_ >= end_)
      throw BadInput("A container has fewer items than its count says.", "Check the torchrun_value array.");
    if (!Takes(type, *next_))
      throw Refused("The argument '" + parameters_.at(parameter_).name + "' is not a " +
                    parameters_[parameter_].type.name + ".");
    if (type.is_choice() && next_->kind != TORCHRUN_NONE) return Read(*MemberFor(type, *next_), depth);
    const torchrun_value& value = *next_++;
    switch (value.kind) {
      case TORCHRUN_NONE:
        return {};
      case TORCHRUN_BOOLEAN:
        return plan::Value(value.integer != 0);
      case TORCHRUN_INTEGER:
        return type.kind == ValueType::kFloat ? plan::Value(static_cast<double>(value.integer))
                                              : plan::Value(value.integer);
      case TORCHRUN_REAL:
        return plan::Value(value.real);
      case TORCHRUN_TENSOR:
        return ValueOf(Borrowed(value));
      case TORCHRUN_STRING: {
        std::string text(static_cast<const char*>(value.data), value.count);
        CheckText(text, type);
        return plan::MakeString(std::move(text));
      }
    }
    const auto form = value.kind == TORCHRUN_DICT     ? Container::kDict
                      : type.kind == ValueType::kList ? Container::kList
                                                      : Container::kTuple;
    Container::Items items;
    for (int64_t index = 0; index < (form == Container::kDict ? 2 : 1) * value.count; ++index)
      items.push_back(Read(type.parts.empty() ? kAnyType : type.parts[index % type.parts.size()], depth + 1));
    return Container::Make(form, std::move(items));
  }

  const torchrun_value *next_, *const end_;
  const plan::SavedMethod& method_;
  const std::vector<Parameter>& parameters_;
  size_t parameter_ = 0;
};

plan::Value FromGiven(const kernels::Context& context, const Given& given) {
  switch (given.type.kind) {
    case ValueType::kNone:
      return {};
    case ValueType::kBool:
      return plan::Value(given.integer != 0);
    case ValueType::kInt:
      return plan::Value(given.integer);
    case ValueType::kFloat:
      return plan::Value(given.real);
    case ValueType::kComplex:
      throw BadInput("A plan takes no complex number but in a tensor.", "Run the model's own file.",
                     code::kBadArguments);
    case ValueType::kTensor: {
      const Held stored = Borrowed(given.array.View());
      return Copied(context, stored, stored, plan::TypeNamed(given.dtype).value());
    }
    case ValueType::kTuple:
    case ValueType::kList:
    case ValueType::kDict: {
      Container::Items items;
      for (const Given& item : given.items) items.push_back(FromGiven(context, item));
      const ValueType::Kind kind = given.type.kind;
      return Container::Make(kind == ValueType::kDict   ? Container::kDict
                             : kind == ValueType::kList ? Container::kList
                                                        : Container::kTuple,
                             std::move(items));
    }
    default:
      return plan::MakeString(given.text);
  }
}

Given OutlineOf(const plan::Value& value) {
  using T = ValueType;
  if (value.is_none()) return {{T::kNone, "NoneType"}};
  if (value.is_flag()) return {{T::kBool, "bool"}, value.flag()};
  if (value.is_integer()) return {{T::kInt, "int"}, value.integer()};
  if (value.is_real()) return {{T::kFloat, "float"}, 0, *value.AsNumber()};
  if (value.AsString()) return {ValueType{T::kString, "str"}, 0, 0, 0, *value.AsString()};
  if (const auto tensor = value.AsTensor())
    return Given::OfTensor({{}, {tensor->sizes.begin(), tensor->sizes.end()}, {}}, NameOf(tensor->type));
  const Container& container = *value.AsContainer();
  Given outline{container.form() == Container::kDict   ? T{T::kDict, "dict", {kAnyType, kAnyType}}
                : container.form() == Container::kList ? T{T::kList, "list", {kAnyType}}
                                                       : T{T::kTuple, "tuple"}};
  for (const plan::Value& item : container.items()) outline.items.push_back(OutlineOf(item));
  if (container.form() == Container::kTuple) outline.type.parts.resize(outline.items.size());
  return outline;
}

bool IsShared(const plan::Value& value) {
  return std::get<std::shared_ptr<plan::Object>>(value.content()).use_count() > 1;
}

void AddPlanTensor(const kernels::Context& context, const plan::Value& value, bool is_shared, Result& result) {
  plan::Tensor tensor = *value.AsTensor();
  const plan::Value* const owner = value.object()->owner() ? value.object()->owner() : &value;
  const plan::Object* const whole = owner->object();
  const Type type = tensor.type == Type::kBfloat16 ? Type::kFloat32 : tensor.type;
  // A small part would keep all of a large tensor alive.
  const bool hands_over = !is_shared && whole && !IsShared(*owner) && typeid(*whole) == typeid(plan::OwnTensor) &&
                          tensor.IsContiguous() && type == tensor.type && whole->AsTensor()->count() == tensor.count();
  const bool was_donated = !whole && tensor.is_donated && tensor.IsContiguous() && type == tensor.type;
  const plan::Value kept = was_donated  ? value
                           : hands_over ? *owner
                                        : Copied(context, tensor, plan::Tensor::Dense(tensor.sizes), type);
  auto* const shape = static_cast<int64_t*>(result.Allocate(tensor.rank() * sizeof(int64_t)));
  std::copy(tensor.sizes.begin(), tensor.sizes.end(), shape);
  const int32_t dtype = std::find(kPlanTypes.begin(), kPlanTypes.end(), type) - kPlanTypes.begin();
  result.Add({TORCHRUN_TENSOR, DTypeOf(dtype).code, tensor.rank(), shape, kept.AsTensor()->data, 0, 0});
  result.Keep(std::get<std::shared_ptr<plan::Object>>(kept.content()));
}

void AddPlanValue(const kernels::Context& context, const plan::Value& value, bool is_shared, Result& result) {
  if (value.is_none()) return result.AddContainer(TORCHRUN_NONE, 0);
  if (value.is_flag()) return result.Add({TORCHRUN_BOOLEAN, 0, 0, nullptr, nullptr, value.flag(), 0});
  if (value.is_integer()) return result.Add({TORCHRUN_INTEGER, 0, 0, nullptr, nullptr, value.integer(), 0});
  if (value.is_real()) return result.Add({TORCHRUN_REAL, 0, 0, nullptr, nullptr, 0, *value.AsNumber()});
  if (value.AsString()) return result.AddString(*value.AsString());
  is_shared |= IsShared(value);
  if (value.AsTensor()) return AddPlanTensor(context, value, is_shared, result);
  const Container* const container = value.AsContainer();
  if (!container) throw plan::Declined();
  constexpr torchrun_kind kKinds[] = {TORCHRUN_LIST, TORCHRUN_TUPLE, TORCHRUN_DICT};
  result.AddContainer(kKinds[container->form()], container->Length().value_or(container->items().size() / 2));
  for (const plan::Value& item : container->items()) AddPlanValue(context, item, is_shared, result);
}

}  // namespace

PlanArguments ToPlanArguments(Inputs inputs, const plan::SavedMethod& method) {
  return PlanArgumentReader(inputs, method).ReadAll();
}

PlanArguments ToPlanArguments(const kernels::Context& context, const GivenArguments& given,
                              const plan::SavedMethod& method) {
  PlanArguments arguments(method.defaults.begin(), method.defaults.end());
  for (size_t index = 0; index < given.size(); ++index) {
    if (!given[index]) continue;
    size_t next = 0;
    const std::vector<Given>& others = given[index]->items;
    const auto replace = [&](const Held& own) {
      return others.empty() ? ValueOf(own) : FromGiven(context, others.at(next++));
    };
    arguments[index] = given[index]->is_example ? MapTensors(method.example->arguments[index], replace)
                                                : FromGiven(context, *given[index]);
  }
  return arguments;
}

MethodSignature SignatureWithExample(const plan::SavedMethod& method) {
  MethodSignature signature = method.signature;
  signature.example_has_values = method.example.has_value();
  for (size_t index = 0; method.example && index < signature.parameters.size(); ++index)
    signature.parameters[index].example = OutlineOf(method.example->arguments[index]);
  return signature;
}

plan::Value DeepCopy(const kernels::Context& context, const plan::Value& value) {
  return MapTensors(value,
                    [&](const Held& tensor) { return Copied(context, tensor, tensor.DenseAlike(), tensor.type); });
}

void AddOutput(const kernels::Context& context, const plan::Value& value, Result& result) {
  AddPlanValue(context, value, false, result);
}

std::vector<std::string> DescribeArguments(const PlanArguments& arguments) {
  std::vector<std::string> texts;
  for (const plan::Value& argument : arguments) texts.push_back(argument.Text());
  return texts;
}

}  // namespace torchrun
