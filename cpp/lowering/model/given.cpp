#include "lowering/model/given.h"

#include <ATen/core/enum_type.h>

namespace torchrun {
namespace {

ValueType::Kind KindOf(c10::TypeKind kind) {
  using K = c10::TypeKind;
  // In the order of ValueType's kinds.
  constexpr K kKinds[] = {K::AnyType,     K::NoneType,   K::BoolType,      K::IntType,  K::FloatType,  K::NumberType,
                          K::ComplexType, K::StringType, K::DeviceObjType, K::EnumType, K::TensorType, K::TupleType,
                          K::ListType,    K::DictType,   K::OptionalType,  K::UnionType};
  return static_cast<ValueType::Kind>(std::find(std::begin(kKinds), std::end(kKinds), kind) - kKinds);
}

}  // namespace

ValueType Described(const c10::TypePtr& type) {
  ValueType described{KindOf(type->kind()), type->annotation_str(), {}, {}, std::make_shared<c10::TypePtr>(type)};
  if (const auto optional = type->cast<c10::OptionalType>()) {
    described.parts = {Described(optional->getElementType())};
  } else if (const auto enumeration = type->cast<c10::EnumType>()) {
    for (const auto& member : enumeration->enumNamesValues()) described.members.push_back(member.first);
  } else if (described.kind != ValueType::kOther) {
    for (const c10::TypePtr& part : type->containedTypes()) described.parts.push_back(Described(part));
  }
  return described;
}

c10::TypePtr LibtorchType(const ValueType& type) {
  if (type.libtorchs) return *static_cast<const c10::TypePtr*>(type.libtorchs.get());
  std::vector<c10::TypePtr> parts;
  for (const ValueType& part : type.parts) parts.push_back(LibtorchType(part));
  // clang-format off
  switch (type.kind) {
    case ValueType::kBool: return c10::BoolType::get();
    case ValueType::kInt: return c10::IntType::get();
    case ValueType::kFloat: return c10::FloatType::get();
    case ValueType::kString: return c10::StringType::get();
    case ValueType::kTensor: return c10::TensorType::get();
    case ValueType::kTuple: return c10::TupleType::create(parts);
    case ValueType::kList: return c10::ListType::create(parts[0]);
    case ValueType::kDict: return c10::DictType::create(parts[0], parts[1]);
    case ValueType::kOptional: return c10::OptionalType::create(parts[0]);
    default: return c10::AnyType::get();
  }
  // clang-format on
}

Given Outlined(const c10::IValue& example) {
  if (example.isTensor() && !example.toTensor().defined()) return Outlined({});
  Given outline{Described(c10::unshapedType(example.type()))};
  if (example.isTensor()) {
    outline.array.shape = example.toTensor().sizes().vec();
    outline.dtype = NameOf(example.toTensor().scalar_type());
  } else if (example.isInt() || example.isBool()) {
    outline.integer = example.toScalar().toLong();
  } else if (example.isDouble()) {
    outline.real = example.toDouble();
  } else if (example.isString()) {
    outline.text = example.toStringRef();
  } else if (example.isTuple() || example.isList()) {
    for (const c10::IValue& item :
         example.isTuple() ? example.toTupleRef().elements().asArrayRef() : example.toListRef())
      outline.items.push_back(Outlined(item));
  } else if (example.isGenericDict()) {
    for (const auto& entry : example.toGenericDict())
      outline.items.insert(outline.items.end(), {Outlined(entry.key()), Outlined(entry.value())});
  }
  return outline;
}

c10::IValue ValueOf(const Given& given, const c10::IValue& example) {
  Stack items;
  for (const Given& item : given.items) items.push_back(ValueOf(item));
  if (given.is_example) {
    size_t next = 0;
    return MapTensors(example,
                      [&](const at::Tensor& own) { return items.empty() ? own : items.at(next++).toTensor(); });
  }
  switch (given.type.kind) {
    case ValueType::kBool:
      return given.integer != 0;
    case ValueType::kInt:
      return given.integer;
    case ValueType::kFloat:
      return given.real;
    case ValueType::kComplex:
      return c10::complex<double>(given.real, given.imaginary);
    case ValueType::kString:
    case ValueType::kDevice:
    case ValueType::kEnum:
      return FromText(given.text, LibtorchType(given.type));
    case ValueType::kTensor:
      return BorrowTensor(given.array.View()).to(ScalarTypeNamed(given.dtype), /*non_blocking=*/false, /*copy=*/true);
    case ValueType::kTuple:
      return c10::ivalue::Tuple::createNamed(std::move(items), LibtorchType(given.type)->expect<c10::TupleType>());
    case ValueType::kList: {
      c10::impl::GenericList list(LibtorchType(given.type.parts[0]));
      for (c10::IValue& item : items) list.push_back(std::move(item));
      return list;
    }
    case ValueType::kDict: {
      c10::impl::GenericDict dict(LibtorchType(given.type.parts[0]), LibtorchType(given.type.parts[1]));
      for (size_t i = 0; i < items.size(); i += 2) dict.insert_or_assign(items[i], items[i + 1]);
      return dict;
    }
    default:
      return {};
  }
}

c10::IValue FromText(const std::string& text, const c10::TypePtr& type) {
  const auto enumeration = type->cast<c10::EnumType>();
  if (!enumeration && type->kind() != c10::TypeKind::DeviceObjType) return text;
  CheckText(text, Described(type));
  if (!enumeration) return c10::Device(at::kCPU);
  const auto members = enumeration->enumNamesValues();
  const auto member =
      std::find_if(members.begin(), members.end(), [&](const auto& each) { return each.first == text; });
  return c10::IValue(c10::make_intrusive<c10::ivalue::EnumHolder>(enumeration, text, member->second));
}

}  // namespace torchrun
