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

std::vector<bool> TrainingFlagsOf(c10::ivalue::Object& root) {
  std::vector<bool> flags;
  for (const auto& part : torch::jit::Module(c10::intrusive_ptr<c10::ivalue::Object>::reclaim_copy(&root)).modules())
    flags.push_back(part.hasattr("training") && part.is_training());
  return flags;
}

}  // namespace

torch::jit::Module Optimized::Make(const torch::jit::Module& module, Request request, Names kept) {
  // Whatever mode the caller is in now, the state must be of use in any.
  const c10::InferenceMode ordinary_tensors(false);
  const c10::NoGradGuard no_gradients;
  Optimized* const earlier = Behind(module);
  std::map<std::string, Request> requests;
  if (earlier) {
    earlier->FollowSource(*module._ivalue());
    requests = earlier->requests_;
    kept.insert(kept.end(), earlier->kept_.begin(), earlier->kept_.end());
  }
  requests[request.settings.method] = request;
  static std::mutex handing_over;  // threads may optimise one module at once, to get a state each
  std::unique_lock lock(handing_over);
  const torch::jit::Module own = CopyOfInstance(module, earlier ? earlier->model_.module().type() : module.type());
  const auto behind = std::make_shared<Optimized>(own, std::move(requests), std::move(kept));
  const State& state = behind->model_.state();
  if (state.CanBeCopied()) state.DetachWritten();
  lock.unlock();
  behind->Rewrite();
  const torch::jit::Module result = WithOwnMethods(own, [&](const c10::QualifiedName& name, const GraphPtr& graph) {
    return std::make_unique<Entrance>(name, graph, behind);
  });
  lock.lock();
  behind->source_.emplace(module, result, state, &behind->root_, earlier ? &*earlier->source_ : nullptr);
  if (state.CanBeCopied()) behind->source_->HandOverState();
  return result;
}

Optimized* Optimized::Behind(const torch::jit::Module& module) {
  const auto& methods = module.type()->methods();
  const auto* entrance = methods.empty() ? nullptr : dynamic_cast<const Entrance*>(methods.front());
  // One that the program has added attributes to is a class of its own.
  const bool is_twin = entrance && entrance->behind->root_.slots().size() == module.num_slots();
  return is_twin ? entrance->behind.get() : nullptr;
}

Optimized::Optimized(const torch::jit::Module& own, std::map<std::string, Request> requests, Names kept)
    : requests_(std::move(requests)),
      kept_(std::move(kept)),
      model_(own, kept_),
      root_(*own._ivalue()),
      flags_(TrainingFlagsOf(root_)) {
  for (size_t slot = 0; slot < root_.slots().size(); ++slot) {
    if (model_.state().Has(&root_, slot)) root_state_.push_back(slot);
  }
}

void Optimized::Rewrite() {
  for (const auto& [name, request] : requests_) {
    const Method& method = model_.Find(name);
    const WatchedMethod& made =
        watched_.try_emplace(name, optimised_, method, request.settings, request.example).first->second;
    rewrites_state_ |= made.choice().planned && method.writes_state();
  }
}

const Optimized::Request* Optimized::RequestFor(const std::string& method) const {
  const auto found = requests_.find(method);
  return found == requests_.end() ? nullptr : &found->second;
}

const WatchedMethod* Optimized::WatchedOf(const std::string& method) const {
  const auto found = watched_.find(method);
  return found == watched_.end() ? nullptr : &found->second;
}

void Optimized::Call(const std::string& name, Stack& stack, const std::function<void()>& plain) {
  const auto found = model_.methods().find(name);
  if (found == model_.methods().end()) return plain();
  const Method& method = found->second;
  const auto self = torch::jit::last(stack, method.schema().arguments().size())[0].toObject();
  FollowSource(*self);
  if (!model_.state().exists()) return CallInTurn(method, *self, stack, plain);
  if (!method.writes_state()) {
    const std::shared_lock among_readers(optimised_.mutex());
    const auto is_same = [&](size_t slot) { return IsSame(self->getSlot(slot), root_.getSlot(slot)); };
    if (std::all_of(root_state_.begin(), root_state_.end(), is_same)) return CallInTurn(method, *self, stack, plain);
  }
  const std::unique_lock alone(optimised_.mutex());
  for (size_t slot : root_state_) root_.setSlot(slot, self->getSlot(slot));
  CallInTurn(method, *self, stack, plain);
}

void Optimized::CallInTurn(const Method& method, c10::ivalue::Object& self, Stack& stack,
                           const std::function<void()>& plain) {
  const WatchedMethod* watched = WatchedOf(method.name());
  // Optimised methods may leave the state in another memory layout, which only `method.function()` accepts. But its
  // branches on `training` were settled when the model was optimised, so it serves only while those flags are the same.
  const auto call_plain = [&] {
    if (rewrites_state_ && TrainingFlagsOf(self) == flags_) return method.function().run(stack);
    plain();
  };
  if (!watched || !watched->choice().planned || !IsAsOptimised(self, *watched)) return call_plain();
  const size_t count = method.schema().arguments().size();
  const Layouts layouts = LayoutsOf(torch::jit::last(stack, count - 1));
  std::optional<c10::IValue> answer;
  {
    const auto pass_back = c10::make_scope_exit([&] {
      if (!method.writes_state()) return;
      for (size_t slot : root_state_) self.setSlot(slot, root_.getSlot(slot));
    });
    answer = watched->TryCall(torch::jit::last(stack, count - 1).vec(), layouts);
  }
  if (answer) {
    torch::jit::drop(stack, count);
    stack.push_back(std::move(*answer));
  } else {
    call_plain();
    watched->Learn(layouts, stack.back());
  }
}

bool Optimized::IsAsOptimised(const c10::ivalue::Object& self, const WatchedMethod& watched) {
  const std::string* changed = watched.FindChange(self);
  if (changed && !has_warned_.exchange(true)) TORCH_WARN(ChangedAttribute(*changed).message);
  return !changed;
}

Warning ChangedAttribute(const std::string& name) {
  return {"changed_attribute", "The model's " + name +
                                   " has changed since torchpkg::optimize, so plain libtorch runs it. "
                                   "Optimise it again, or name that attribute in Options::keep."};
}

}  // namespace torchrun
