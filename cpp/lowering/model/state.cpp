#include "lowering/model/state.h"

#include "base/error.h"

namespace torchrun {
namespace {

using Object = c10::ivalue::Object;

std::set<const void*> MemoryOf(const c10::IValue& whole) {
  std::set<const void*> memory;
  whole.visit([&](const c10::IValue& part) {
    if (part.isTensor() && part.toTensor().has_storage())
      memory.insert(part.toTensor().storage().unsafeGetStorageImpl());
    if (part.isList() || part.isGenericDict() || part.isObject()) memory.insert(part.internalToPointer());
    return false;
  });
  return memory;
}

}  // namespace

void State::AddWritesOf(const GraphPtr& graph, const Aliases& aliases, const torch::jit::Module& module) {
  if (!aliases.writes_state()) return;
  is_known_ &= !aliases.writes_constants() && !PassesModulesAround(graph);
  for (const auto& [node, attribute] : AccessesOf(graph, module)) {
    is_known_ &= attribute.has_value();
    if (attribute && (node->kind() == c10::prim::SetAttr || aliases.BecomesState(node->output())))
      slots_.insert(*attribute);
  }
}

void State::AddAttribute(const std::string& path, const torch::jit::Module& module) {
  for (const auto& [prefix, part] : module.named_modules()) {
    if (!prefix.empty() && !StartsWith(path, prefix + ".")) continue;
    const std::string name = path.substr(prefix.empty() ? 0 : prefix.size() + 1);
    const auto slot = part.type()->findAttributeSlot(name);
    if (slot && name != "training" && !part.attr(name).isModule())
      return void(slots_.emplace(part._ivalue().get(), *slot));
  }
  throw BadInput("The model has no attribute '" + path + "' that can be kept.",
                 "Name a parameter, a buffer or a value as named_attributes() does, such as head.threshold.",
                 code::kBadOption);
}

void State::AddSharers(const torch::jit::Module& module) {
  if (slots_.empty()) return;
  const std::set<const void*> memory = MemoryOf(c10::ivalue::Tuple::create(ValuesIn(slots_)));
  for (const torch::jit::Module& part : module.modules()) {
    Object* owner = part._ivalue().get();
    for (size_t slot = 0; slot < owner->slots().size(); ++slot) {
      if (owner->getSlot(slot).isModule()) continue;
      for (const void* each : MemoryOf(owner->getSlot(slot))) {
        if (memory.count(each)) slots_.emplace(owner, slot);
      }
    }
  }
}

void State::Complete(const torch::jit::Module& module, const std::vector<std::string>& kept) {
  AddSharers(module);
  written_ = slots_;
  for (const std::string& path : kept) AddAttribute(path, module);
  if (!kept.empty()) AddSharers(module);
  try {
    DeepCopy(ValuesIn(slots_));
  } catch (const std::exception&) {
    has_copyable_values_ = false;  // such as an object of a C++ class that cannot be saved
  }
}

std::vector<c10::IValue> State::Contents() const {
  std::vector<c10::IValue> contents;
  c10::IValue(c10::ivalue::Tuple::create(ValuesIn(slots_))).visit([&](const c10::IValue& part) {
    if (part.isTensor() || part.isInt() || part.isDouble() || part.isBool()) contents.push_back(part);
    return false;
  });
  return contents;
}

std::vector<c10::IValue> State::ValuesIn(const Attributes& slots) {
  std::vector<c10::IValue> values;
  for (const auto& [owner, slot] : slots) values.push_back(owner->getSlot(slot));
  return values;
}

void State::Assign(const Attributes& slots, at::ArrayRef<c10::IValue> values) {
  const c10::IValue* next = values.data();
  for (const auto& [owner, slot] : slots) owner->setSlot(slot, *next++);
}

State::Checkpoint::Checkpoint(const State& state) : state_(state), values_(state.Values()) {
  for (const c10::IValue& value : values_) {
    if (!value.isTensor()) continue;
    const at::Tensor& tensor = value.toTensor();
    if (tensor.defined() && tensor.is_cpu() && tensor.has_storage() && tensor.is_contiguous() &&
        at::isIntegralType(tensor.scalar_type(), /*includeBool=*/false))
      counters_.Note(tensor.data_ptr(), tensor.nbytes());
  }
}

void State::Checkpoint::Restore() const {
  counters_.Restore();
  state_.Replace(values_);
}

State::Rehearsal::Rehearsal(const State& state) : state_(state), real_(ValuesIn(state.slots_)) {
  Assign(state.slots_, DeepCopy(real_));
}

}  // namespace torchrun
