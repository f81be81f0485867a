#include "plan/file/check_slots.h"

#include "plan/fields.h"

namespace torchrun::plan {
namespace {

class SlotChecker {
 public:
  explicit SlotChecker(const Plan& plan) : states_(plan.slot_count, kUnwritten) {
    for (const auto& constant : plan.constants) Write({constant.first});
    RequireInFile(plan.body.outputs.size() == 1, "a method does not have one result");
    CheckBlock(plan.body);
  }

 private:
  enum State { kUnwritten, kVisible, kOutOfScope };

  void Write(const Slots& slots) {
    for (const Slot slot : slots) {
      RequireInFile(slot < states_.size() && states_[slot] == kUnwritten, "a slot is written twice, or does not exist");
      states_[slot] = kVisible;
      visible_.push_back(slot);
    }
  }

  void Read(const Slots& slots) const {
    for (const Slot slot : slots)
      RequireInFile(slot < states_.size() && states_[slot] == kVisible, "a slot is read before it is written");
  }

  // Returns whether the block itself writes all its outputs.
  bool CheckBlock(const Block& block) {
    const size_t outer = visible_.size();
    const bool were_unwritten = std::all_of(block.outputs.begin(), block.outputs.end(), [&](Slot slot) {
      return slot < states_.size() && states_[slot] == kUnwritten;
    });
    Write(block.inputs);
    for (const Step& step : block.steps) CheckStep(step);
    Read(block.outputs);
    for (; visible_.size() > outer; visible_.pop_back()) states_[visible_.back()] = kOutOfScope;
    return were_unwritten;
  }

  void CheckStep(const Step& step) {
    constexpr char kGarbled[] = "a step's blocks do not fit it";
    const size_t outputs = step.outputs.size(), blocks = step.blocks.size();
    Read(step.inputs);
    RequireInFile(step.flow == Step::kCompute  ? blocks <= 1
                  : step.flow == Step::kBranch ? blocks == 2 && step.inputs.size() == 1
                                               : blocks == 1 && step.inputs.size() == 2 + outputs,
                  kGarbled);
    for (const Block& block : step.blocks) {
      const bool is_loop = step.flow == Step::kLoop;
      RequireInFile(block.inputs.size() == (is_loop ? 1 + outputs : 0) && block.outputs.size() == is_loop + outputs,
                    kGarbled);
      const bool writes_outputs = CheckBlock(block);
      if (step.flow != Step::kCompute) continue;
      RequireInFile(writes_outputs && block.outputs == step.outputs, kGarbled);
      for (const Slot slot : step.outputs) states_[slot] = kUnwritten;  // the step writes them either way
    }
    Write(step.outputs);
  }

  std::vector<State> states_;
  Slots visible_;
};

}  // namespace

void CheckSlots(const Plan& plan) { SlotChecker{plan}; }

}  // namespace torchrun::plan
