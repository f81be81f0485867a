#include "lowering/model/state.h"

#include <torch/csrc/jit/runtime/custom_operator.h>

#include "base/error.h"

namespace torchrun {
namespace {

using Object = c10::ivalue::Object;

bool IsModule(const Value* value) { return value->type()->is_module(); }

// The part of `root` that a value of one of its methods, or of a clone's, stands for. Null if that varies.
Object* ModuleAt(const Value* value, const torch::jit::Module& root) {
  const Node* node = value->node();
  if (value == node->owningGraph()->inputs()[0]) return root._ivalue().get();
  Object* owner =
      node->kind() == c10::prim::GetAttr && IsModule(node->input()) ? ModuleAt(node->input(), root) : nullptr;
  return owner ? owner->getAttr(node->s(c10::attr::name)).toObject().get() : nullptr;
}

std::vector<Node*> AttributeAccesses(const GraphPtr& graph) {
  std::vector<Node*> nodes;
  for (Node* node : NodesOf(graph, {"prim::GetAttr", "prim::SetAttr"})) {
    if (IsModule(node->input(0)) && (node->outputs().empty() || !IsModule(node->output()))) nodes.push_back(node);
  }
  return nodes;
}

std::pair<Object*, size_t> SlotOf(Object* owner, const Node* access) {
  return {owner, owner->type()->getAttributeSlot(access->s(c10::attr::name))};
}

bool PassesModulesAround(const GraphPtr& graph) {
  bool passes = false;
  ForEachNode(graph->block(), [&](const Node* node) {
    const size_t first = node->kind() == c10::prim::GetAttr || node->kind() == c10::prim::SetAttr;
    passes |= std::any_of(node->inputs().begin() + first, node->inputs().end(), IsModule);
  });
  return passes;
}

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

// A module cannot be a constant, so one operator makes it from its address. The other is prim::SetAttr, which freezing
// allows only on the module that it freezes. Both first drop the count of their inputs.
void RegisterStateOperators() {
  using torch::jit::Stack;
  const auto state = [](Stack& stack) {
    stack.pop_back();
    stack.back() = c10::intrusive_ptr<Object>::reclaim_copy(reinterpret_cast<Object*>(stack.back().toInt()));
  };
  const auto assign = [](Stack& stack) {
    const auto inputs = torch::jit::last(stack, 4);
    inputs[0].toObject()->setSlot(inputs[2].toInt(), inputs[1]);
    torch::jit::drop(stack, 4);
  };
  constexpr auto kOpaque = c10::AliasAnalysisKind::CONSERVATIVE;
  static const torch::jit::RegisterOperators registered(
      {torch::jit::Operator("torchrun::state(...) -> ...", torch::jit::Operation(state), kOpaque),
       torch::jit::Operator("torchrun::assign(...) -> ...", torch::jit::Operation(assign), kOpaque)});
}

}  // namespace

void State::AddWritesOf(const GraphPtr& graph, const Aliases& aliases, const torch::jit::Module& module) {
  if (!aliases.writes_state()) return;
  is_known_ &= !aliases.writes_constants() && !PassesModulesAround(graph);
  for (const Node* access : AttributeAccesses(graph)) {
    Object* owner = ModuleAt(access->input(0), module);
    is_known_ &= owner != nullptr;
    if (owner && (access->kind() == c10::prim::SetAttr || aliases.BecomesState(access->output())))
      slots_.insert(SlotOf(owner, access));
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

void State::ShareWith(const GraphPtr& graph, const torch::jit::Module& module) const {
  if (slots_.empty()) return;
  RegisterStateOperators();
  if (PassesModulesAround(graph)) throw std::runtime_error("the model has state, and chooses its modules as it runs");
  std::map<Object*, Value*> shared;
  for (Node* access : AttributeAccesses(graph)) {
    Object* owner = ModuleAt(access->input(0), module);
    if (!owner) throw std::runtime_error("the model has state, and chooses its modules as it runs");
    if (!slots_.count(SlotOf(owner, access))) continue;
    if (!shared[owner]) {
      const torch::jit::WithInsertPoint guard(graph->nodes().front());
      Value* address = graph->insertConstant(reinterpret_cast<int64_t>(owner));
      shared[owner] = graph->insertNode(graph->create(c10::Symbol::fromQualString("torchrun::state"), {address}))
                          ->output()
                          ->setType(owner->type());
    }
    access->replaceInput(0, shared[owner]);
    if (access->kind() != c10::prim::SetAttr) continue;
    Value* slot = ConstantBefore(access, static_cast<int64_t>(SlotOf(owner, access).second));
    graph->create(c10::Symbol::fromQualString("torchrun::assign"), {shared[owner], access->input(1), slot}, 0)
        ->insertBefore(access);
    access->destroy();
  }
}

std::vector<c10::IValue> State::ValuesIn(const Slots& slots) {
  std::vector<c10::IValue> values;
  for (const auto& [owner, slot] : slots) values.push_back(owner->getSlot(slot));
  return values;
}

void State::Assign(const Slots& slots, at::ArrayRef<c10::IValue> values) {
  const c10::IValue* next = values.data();
  for (const auto& [owner, slot] : slots) owner->setSlot(slot, *next++);
}

State::Rehearsal::Rehearsal(const State& state) : state_(state), real_(ValuesIn(state.slots_)) {
  Assign(state.slots_, DeepCopy(real_));
}

}  // namespace torchrun
