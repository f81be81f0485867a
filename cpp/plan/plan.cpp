#include "plan/plan.h"

#include <unordered_set>

namespace torchrun::plan {
namespace {

// Returns the slots that the block reads from outside.
Slots MarkLastUsesIn(Block& block) {
  std::unordered_set<Slot> own(block.inputs.begin(), block.inputs.end()), read_later;
  for (const Step& step : block.steps) own.insert(step.outputs.begin(), step.outputs.end());
  Slots outer;
  const auto note = [&](const Slots& used, Slots& frees) {
    for (const Slot slot : used) {
      if (read_later.insert(slot).second) (own.count(slot) ? frees : outer).push_back(slot);
    }
  };
  note(block.outputs, block.frees);
  for (auto step = block.steps.rbegin(); step != block.steps.rend(); ++step) {
    note(step->outputs, step->frees);
    note(step->inputs, step->frees);
    for (Block& inner : step->blocks) note(MarkLastUsesIn(inner), step->frees);
  }
  note(block.inputs, block.frees);
  return outer;
}

}  // namespace

void MarkLastUses(Plan& plan) { MarkLastUsesIn(plan.body); }

}  // namespace torchrun::plan
