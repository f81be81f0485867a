// The module that a program gave to torchpkg::optimize. The result has objects of its own, but the program may still
// hold the source, or a part of it, and change the model through that.
#pragma once

#include <atomic>
#include <list>
#include <mutex>

#include "lowering/model/state.h"

namespace torchrun {

class SourceModule {
 public:
  // `result` is a copy of `source`, whose submodules `state` knows, with `root` in the place of the outermost.
  // `earlier` is the source's own source, if it is a result too.
  SourceModule(const torch::jit::Module& source, const torch::jit::Module& result, const State& state,
               c10::ivalue::Object* root, const SourceModule* earlier);

  // The result takes over the values of the source's state, and the source gets a copy. So a tensor, a list or a
  // pointer that the program took before `model = optimize(model)` is still the model's.
  void HandOverState();
  // Makes in the result each assignment that was made in the source since the last time. A copy of it gets none.
  void Follow(const c10::ivalue::Object& self);

 private:
  using ObjectPtr = c10::intrusive_ptr<c10::ivalue::Object>;

  // One module of the source.
  struct Link {
    ObjectPtr theirs;
    ObjectPtr ours;  // null for the result itself, which owns this
    std::string path;
    const void* their_root;
    std::vector<bool> is_state;  // for each slot: the model's methods write to it
    std::vector<c10::IValue> their_slots, our_slots;
  };

  void AddLinks(const ObjectPtr& theirs, const ObjectPtr& ours, const std::string& path);
  c10::ivalue::Object& OursOf(const Link& link) const { return link.ours ? *link.ours : *result_; }
  void FollowAssignments(Link& link) const;
  void DropUnreachable();

  const State& state_;
  c10::ivalue::Object *const root_, *const result_;
  mutable std::mutex mutex_;
  std::list<Link> links_;
  size_t own_links_ = 0;  // the others are the earlier source's
  std::atomic<bool> has_links_ = true;
};

}  // namespace torchrun
