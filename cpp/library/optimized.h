// What stands behind a module that torchpkg::optimize returned.
//
// That module has the plain methods' graphs, so libtorch can save, clone and inspect it. Only a call comes here. It
// shares its submodules with the model in here, and the state in its own attributes is passed back and forth.
#pragma once

#include <atomic>

#include "library/source_module.h"
#include "library/watched_method.h"

namespace torchrun {

class Optimized {
 public:
  struct Request {
    Settings settings;
    Stack example;
  };

  // Methods of `module` that were optimised before are optimised again, on the attributes that it has now.
  static torch::jit::Module Make(const torch::jit::Module& module, Request request, Names kept);
  // Null for a plain module.
  static Optimized* Behind(const torch::jit::Module& module);

  Optimized(const torch::jit::Module& own, std::map<std::string, Request> requests, Names kept);

  // Takes over what the program has assigned through the module that it gave.
  void FollowSource(const c10::ivalue::Object& self) { source_->Follow(self); }
  const Request* RequestFor(const std::string& method) const;
  const WatchedMethod* WatchedOf(const std::string& method) const;
  // `stack` ends with the module and the arguments. `plain` calls the method as libtorch would.
  void Call(const std::string& method, Stack& stack, const std::function<void()>& plain);

 private:
  void Rewrite();
  void CallInTurn(const Method& method, c10::ivalue::Object& self, Stack& stack, const std::function<void()>& plain);
  bool IsAsOptimised(const c10::ivalue::Object& self, const WatchedMethod& watched);

  const std::map<std::string, Request> requests_;
  const Names kept_;
  Model model_;
  OptimisedModel optimised_{model_, OptimisedModel::Owner::kProgram};
  c10::ivalue::Object& root_;
  const std::vector<bool> flags_;
  std::vector<size_t> root_state_;
  std::map<std::string, WatchedMethod> watched_;
  std::optional<SourceModule> source_;
  bool rewrites_state_ = false;
  std::atomic<bool> has_warned_ = false;
};

Warning ChangedAttribute(const std::string& name);

}  // namespace torchrun
