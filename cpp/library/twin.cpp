#include "library/twin.h"

#include <map>
#include <set>

namespace torchrun {
namespace {

using Unit = std::shared_ptr<torch::jit::CompilationUnit>;
using ObjectPtr = c10::intrusive_ptr<c10::ivalue::Object>;

// A class does not own its methods. An object holds a unit, which here keeps them, or their owners, alive.
struct Held {
  std::set<Unit> owners;
  std::vector<std::unique_ptr<torch::jit::Function>> methods;
  torch::jit::CompilationUnit unit;
};

ObjectPtr CopyOfPart(const ObjectPtr& part, const c10::ClassTypePtr& type, const Unit& unit,
                     std::map<const void*, ObjectPtr>& copies) {
  ObjectPtr& copy = copies[part.get()];
  if (copy) return copy;  // one module under two names
  copy = c10::ivalue::Object::create(c10::StrongTypePtr(unit, type), type->numAttributes());
  for (size_t slot = 0; slot < type->numAttributes(); ++slot) {
    const c10::IValue& value = part->getSlot(slot);
    copy->setSlot(slot,
                  value.isModule() ? CopyOfPart(value.toObject(), value.toObjectRef().type(), unit, copies) : value);
  }
  return copy;
}

}  // namespace

torch::jit::Module CopyOfInstance(const torch::jit::Module& module, const c10::ClassTypePtr& type) {
  const auto held = std::make_shared<Held>();
  held->owners = {type->compilation_unit()};
  for (const torch::jit::Module& child : module.children()) {
    for (const torch::jit::Module& part : child.modules()) held->owners.insert(part.type()->compilation_unit());
  }
  std::map<const void*, ObjectPtr> copies;
  return CopyOfPart(module._ivalue(), type, Unit(held, &held->unit), copies);
}

torch::jit::Module WithOwnMethods(const torch::jit::Module& module, const MakeMethod& make) {
  const c10::ClassTypePtr old = module.type();
  const auto held = std::make_shared<Held>();
  torch::jit::Module twin(*old->name(), Unit(held, &held->unit));
  for (size_t slot = 0; slot < old->numAttributes(); ++slot) {
    twin.register_attribute(old->getAttributeName(slot), old->getAttribute(slot), module._ivalue()->getSlot(slot),
                            old->is_parameter(slot), old->is_buffer(slot));
  }
  for (size_t i = 0; i < old->numConstants(); ++i)
    twin.type()->addConstant(old->getConstantName(i), old->getConstant(i));
  const auto retype = [&](c10::TypePtr type) -> c10::TypePtr { return type == old ? twin.type() : type; };
  const auto copy = [&](torch::jit::Function* function) {
    const auto graph = torch::jit::toGraphFunction(*function).graph()->copy();
    graph->remapTypes(retype);
    auto made = make(c10::QualifiedName(*twin.type()->name(), function->name()), graph);
    made->setSchema(function->getSchema().cloneWithRemappedTypes(retype));
    return held->methods.emplace_back(std::move(made)).get();
  };
  for (torch::jit::Function* method : old->methods()) twin.type()->addMethod(copy(method));
  return twin;
}

}  // namespace torchrun
