#include "library/source_module.h"

#include "base/error.h"
#include "library/watch.h"
#include "torchpkg/optimize.h"

namespace torchrun {

SourceModule::SourceModule(const torch::jit::Module& source, const torch::jit::Module& result, const State& state,
                           c10::ivalue::Object* root, const SourceModule* earlier)
    : state_(state), root_(root), result_(result._ivalue().get()) {
  AddLinks(source._ivalue(), result._ivalue(), "");
  own_links_ = links_.size();
  if (!earlier || earlier->result_ != source._ivalue().get()) return;
  const std::lock_guard lock(earlier->mutex_);
  for (const Link& inherited : earlier->links_) {
    const c10::ivalue::Object* between = &earlier->OursOf(inherited);
    const auto own =
        std::find_if(links_.begin(), links_.end(), [&](const Link& link) { return link.theirs.get() == between; });
    if (own == links_.end()) continue;
    Link link = inherited;
    link.ours = own->ours;
    for (size_t slot = 0; slot < link.our_slots.size(); ++slot) {
      if (IsSame(between->getSlot(slot), link.our_slots[slot])) link.our_slots[slot] = own->our_slots[slot];
    }
    links_.push_back(std::move(link));
  }
}

void SourceModule::AddLinks(const ObjectPtr& theirs, const ObjectPtr& ours, const std::string& path) {
  const bool is_root = links_.empty();
  std::vector<bool> is_state;
  for (size_t slot = 0; slot < ours->slots().size(); ++slot)
    is_state.push_back(state_.IsWritten(is_root ? root_ : ours.get(), slot));
  const void* their_root = is_root ? theirs.get() : links_.front().their_root;
  links_.push_back({theirs, is_root ? ObjectPtr() : ours, path, their_root, is_state, theirs->slots(), ours->slots()});
  for (size_t slot = 0; slot < is_state.size(); ++slot) {
    if (!theirs->getSlot(slot).isModule()) continue;
    const ObjectPtr part = theirs->getSlot(slot).toObject();
    if (std::any_of(links_.begin(), links_.end(), [&](const Link& link) { return link.theirs == part; })) continue;
    AddLinks(part, ours->getSlot(slot).toObject(), path + (is_root ? "" : ".") + ours->type()->getAttributeName(slot));
  }
}

void SourceModule::HandOverState() {
  const auto for_each_slot = [&](const auto& visit) {
    auto link = links_.begin();
    for (size_t i = 0; i < own_links_; ++i, ++link) {
      for (size_t slot = 0; slot < link->is_state.size(); ++slot) {
        if (link->is_state[slot]) visit(*link, slot);
      }
    }
  };
  Stack values;
  for_each_slot([&](Link& link, size_t slot) { values.push_back(link.theirs->getSlot(slot)); });
  const Stack copies = DeepCopy(values);
  size_t next = 0;
  for_each_slot([&](Link& link, size_t slot) {
    OursOf(link).setSlot(slot, values[next]);
    link.theirs->setSlot(slot, copies[next++]);
    link.their_slots[slot] = link.our_slots[slot] = {};
  });
}

void SourceModule::FollowAssignments(Link& link) const {
  for (size_t slot = 0; slot < link.is_state.size(); ++slot) {
    const c10::IValue& now = link.theirs->getSlot(slot);
    if (link.is_state[slot] || IsSame(now, link.their_slots[slot])) continue;
    link.their_slots[slot] = now;
    // What the program assigned in the result itself stands.
    if (IsSame(OursOf(link).getSlot(slot), link.our_slots[slot]))
      OursOf(link).setSlot(slot, link.our_slots[slot] = now);
  }
}

// A module that only its link holds cannot change again. Dropping it may release others.
void SourceModule::DropUnreachable() {
  for (size_t before = 0; std::exchange(before, links_.size()) != links_.size();)
    links_.remove_if([](const Link& link) { return link.theirs.use_count() == 1; });
  has_links_ = !links_.empty();
}

void SourceModule::Follow(const c10::ivalue::Object& self) {
  if (!has_links_ || &self != result_) return;
  const std::lock_guard lock(mutex_);
  for (Link& link : links_) FollowAssignments(link);
  DropUnreachable();
  for (const Link& link : links_) {
    const auto is_its_root = [&](const Link& other) { return other.theirs.get() == link.their_root; };
    if (!std::count(link.is_state.begin(), link.is_state.end(), true) ||
        std::any_of(links_.begin(), links_.end(), is_its_root))
      continue;
    throw torchpkg::Error("The program still holds the submodule " + link.path +
                              " from before torchpkg::optimize, and its state is no longer the model's.\n"
                              "Take the submodule from the module that torchpkg::optimize returned.",
                          code::kBadInput);
  }
}

}  // namespace torchrun
