#include "library/optimized.h"

#include <c10/core/InferenceMode.h>
#include <c10/util/ScopeExit.h>

#include "library/twin.h"

namespace torchrun {
namespace {

struct Entrance : torch::jit::GraphFunction {
  Entrance(const c10::QualifiedName& name, const GraphPtr& graph, std::shared_ptr<Optimized> behind)
      : GraphFunction(name, graph, nullptr), behind(std::move(behind)) {}

  void run(Stack& stack) override {
    behind->Call(name(), stack, [&] { GraphFunction::run(stack); });
  }

  const std::shared_ptr<Optimized> behind;
};

}  // namespace

torch::jit::Module Optimized::Make(const torch::jit::Module& module, Request request, Names kept) {
  // Whatever mode the caller is in now, the state must be of use in any.
  const c10::InferenceMode ordinary_tensors(false);
  const c10::NoGradGuard no_gradients;
  const Optimized* earlier = Behind(module);
  std::map<std::string, Request> requests;
  if (earlier) {
    requests = earlier->requests_;
    kept.insert(kept.end(), earlier->kept_.begin(), earlier->kept_.end());
  }
  requests[request.settings.method] = request;
  const torch::jit::Module own = CopyOfInstance(module, earlier ? earlier->model_.module().type() : module.type());
  const auto behind = std::make_shared<Optimized>(own, std::move(requests), std::move(kept));
  return WithOwnMethods(own, [&](const c10::QualifiedName& name, const GraphPtr& graph) {
    return std::make_unique<Entrance>(name, graph, behind);
  });
}

const Optimized* Optimized::Behind(const torch::jit::Module& module) {
  const auto& methods = module.type()->methods();
  const auto* entrance = methods.empty() ? nullptr : dynamic_cast<const Entrance*>(methods.front());
  // One that the program has added attributes to is a class of its own.
  const bool is_twin = entrance && entrance->behind->root_.slots().size() == module.num_slots();
  return is_twin ? entrance->behind.get() : nullptr;
}

Optimized::Optimized(const torch::jit::Module& own, std::map<std::string, Request> requests, Names kept)
    : requests_(std::move(requests)), kept_(std::move(kept)), model_(own, kept_), root_(*own._ivalue()) {
  for (size_t slot = 0; slot < root_.slots().size(); ++slot) {
    if (model_.state().Has(&root_, slot)) root_state_.push_back(slot);
  }
  for (const auto& [name, request] : requests_) {
    const Method& method = model_.Find(name);
    const Rewritten& made = rewritten_.try_emplace(name, method, request.settings, request.example).first->second;
    rewrites_state_ |= made.choice().variant && method.writes_state();
  }
}

const Optimized::Request* Optimized::RequestFor(const std::string& method) const {
  const auto found = requests_.find(method);
  return found == requests_.end() ? nullptr : &found->second;
}

const Rewritten* Optimized::RewrittenOf(const std::string& method) const {
  const auto found = rewritten_.find(method);
  return found == rewritten_.end() ? nullptr : &found->second;
}

void Optimized::Call(const std::string& name, Stack& stack, const std::function<void()>& plain) {
  const auto found = model_.methods().find(name);
  if (found == model_.methods().end()) return plain();
  const Method& method = found->second;
  const auto self = torch::jit::last(stack, method.schema().arguments().size())[0].toObject();
  if (!model_.state().exists()) return CallInTurn(method, *self, stack, plain);
  if (!method.writes_state()) {
    const std::shared_lock among_readers(state_mutex_);
    const auto is_same = [&](size_t slot) { return IsSame(self->getSlot(slot), root_.getSlot(slot)); };
    if (std::all_of(root_state_.begin(), root_state_.end(), is_same)) return CallInTurn(method, *self, stack, plain);
  }
  const std::unique_lock alone(state_mutex_);
  for (size_t slot : root_state_) root_.setSlot(slot, self->getSlot(slot));
  CallInTurn(method, *self, stack, plain);
}

void Optimized::CallInTurn(const Method& method, c10::ivalue::Object& self, Stack& stack,
                           const std::function<void()>& plain) {
  const Rewritten* rewritten = RewrittenOf(method.name());
  const bool is_rewritten = rewritten && rewritten->choice().variant && IsAsOptimised(self, *rewritten);
  const size_t count = method.schema().arguments().size();
  std::optional<c10::IValue> answer;
  if (is_rewritten) {
    const auto pass_back = c10::make_scope_exit([&] {
      if (!method.writes_state()) return;
      for (size_t slot : root_state_) self.setSlot(slot, root_.getSlot(slot));
    });
    answer = rewritten->TryCall(torch::jit::last(stack, count - 1).vec());
  }
  // The model's own function takes the state in any layout, and finds its attributes in a twin too.
  if (!answer) return rewrites_state_ && HasFlagsAsOptimised(self) ? method.function().run(stack) : plain();
  torch::jit::drop(stack, count);
  stack.push_back(std::move(*answer));
}

bool Optimized::IsAsOptimised(const c10::ivalue::Object& self, const Rewritten& rewritten) {
  const std::string* changed = rewritten.watch().FindChange(self);
  if (changed && !has_warned_.exchange(true)) TORCH_WARN(ChangedAttribute(*changed).message);
  return !changed;
}

// Its code for training was dropped, by the flags of that time.
bool Optimized::HasFlagsAsOptimised(const c10::ivalue::Object& self) const {
  const auto flag = root_.type()->findAttributeSlot("training");
  return !flag || IsSame(self.getSlot(*flag), root_.getSlot(*flag));
}

Warning ChangedAttribute(const std::string& name) {
  return {"changed_attribute", "The model's " + name +
                                   " has changed since torchpkg::optimize, so plain libtorch runs it. "
                                   "Optimise it again, or name that attribute in Options::keep."};
}

}  // namespace torchrun
