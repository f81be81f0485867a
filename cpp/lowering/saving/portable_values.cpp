#include "lowering/saving/portable_values.h"

#include <ATen/ScalarOps.h>
#include <ATen/core/enum_type.h>
#include <ATen/ops/from_blob.h>

#include "lowering/bridge.h"
#include "lowering/model/given.h"

namespace torchrun {
namespace {

using plan::Container;

bool IsOpen(const c10::TypePtr& type) { return type->kind() == c10::TypeKind::AnyType || type->hasFreeVariables(); }

c10::TypePtr PartOf(const c10::TypePtr& type, size_t index) {
  const auto parts = type->containedTypes();
  return IsOpen(type) || parts.empty() ? c10::AnyType::get() : parts[index % parts.size()];
}

c10::IValue ContainerForLibtorch(const Container& container, c10::TypePtr type) {
  const auto kind = container.form() == Container::kDict   ? c10::TypeKind::DictType
                    : container.form() == Container::kList ? c10::TypeKind::ListType
                                                           : c10::TypeKind::TupleType;
  for (const c10::TypePtr& member : type->isUnionType() ? type->containedTypes().vec() : std::vector<c10::TypePtr>()) {
    if (member->kind() == kind) type = member;
  }
  Stack items;
  for (const plan::Value& item : container.items()) items.push_back(ForLibtorch(item, PartOf(type, items.size())));
  if (kind == c10::TypeKind::DictType) {
    c10::impl::GenericDict dict(PartOf(type, 0), PartOf(type, 1));
    for (size_t i = 0; i < items.size(); i += 2) dict.insert_or_assign(items[i], items[i + 1]);
    return dict;
  }
  const auto tuple = type->cast<c10::TupleType>();
  if (tuple && tuple->name()) return c10::ivalue::Tuple::createNamed(std::move(items), tuple);
  if (tuple || (kind == c10::TypeKind::TupleType && type->kind() != c10::TypeKind::ListType))
    return c10::ivalue::Tuple::create(std::move(items));
  c10::impl::GenericList list(PartOf(type, 0));
  for (c10::IValue& item : items) list.push_back(std::move(item));
  return list;
}

}  // namespace

plan::Value Portable(const c10::IValue& value) {
  if (value.isString()) return plan::MakeString(value.toStringRef());
  if (value.isDevice()) return plan::MakeString(value.toDevice().str());
  if (value.isEnum()) return plan::MakeString(value.toEnumHolder()->name());
  if (value.isTensor() && !value.toTensor().defined()) return {};
  if (value.isTensor() && value.toTensor().unsafeGetTensorImpl()->is_wrapped_number())
    return ToPlan(value.toTensor().item());
  Container::Items items;
  if (value.isGenericDict()) {
    for (const auto& entry : value.toGenericDict())
      items.insert(items.end(), {Portable(entry.key()), Portable(entry.value())});
    return Container::Make(Container::kDict, std::move(items));
  }
  if (!value.isList() && !value.isTuple()) return ToPlan(value);
  for (const c10::IValue& item : value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef())
    items.push_back(Portable(item));
  return Container::Make(value.isList() ? Container::kList : Container::kTuple, std::move(items));
}

plan::Value PortableAnswer(const c10::IValue& value) { return Portable(MapTensors(value, ForCaller)); }

c10::IValue ForLibtorch(const plan::Value& value, const c10::TypePtr& given) {
  const auto optional = given->cast<c10::OptionalType>();
  const c10::TypePtr& type = optional ? optional->getElementType() : given;
  if (const Container* container = value.AsContainer()) return ContainerForLibtorch(*container, type);
  if (const std::string* text = value.AsString()) return FromText(*text, type);
  if (value.object() && !IsLibtorchs(value)) {
    const plan::Held tensor = *Hold(value);
    const auto span = [](const plan::Axes& axes) { return at::IntArrayRef(axes.begin(), axes.end()); };
    return at::from_blob(
        tensor.data, span(tensor.sizes), span(tensor.strides), [value](void*) {},
        static_cast<at::ScalarType>(tensor.type));
  }
  const c10::IValue own = ToLibtorch(value);
  if (own.isScalar() && type->kind() == c10::TypeKind::TensorType)
    return at::native::wrapped_scalar_tensor(own.toScalar());
  return own.isInt() && type->kind() == c10::TypeKind::FloatType ? c10::IValue(static_cast<double>(own.toInt())) : own;
}

}  // namespace torchrun
