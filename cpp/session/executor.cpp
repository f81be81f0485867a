#include "session/executor.h"

#include "base/text.h"
#include "plan/narrowing.h"

namespace torchrun {
namespace {

// A frame that so many calls did not need was for a burst of callers.
constexpr uint64_t kMostCallsWithoutFrame = 256;

void HashShapes(const plan::Value& value, uint64_t& hash, bool is_item = false) {
  constexpr uint64_t kPrime = 0x100000001B3;  // FNV's
  if (const std::optional<plan::Tensor> tensor = value.AsTensor()) {
    for (const int64_t size : tensor->sizes) hash = (hash ^ size) * kPrime;
  } else if (value.object() && !is_item) {
    for (int64_t i = 0; i < value.object()->Length().value_or(0); ++i) HashShapes(value.object()->Item(i), hash, true);
  }
  hash = ~hash * kPrime;
}

// One call's way through the steps.
class Walk {
 public:
  Walk(plan::Value* slots, const kernels::Context& context, plan::Observer* observer, plan::State* state)
      : slots_(slots), context_(context), observer_(observer), state_(state) {}

  void RunSteps(const plan::Block& block) {
    for (const plan::Step& step : block.steps) {
      switch (step.flow) {
        case plan::Step::kCompute:
          Compute(step);
          break;
        case plan::Step::kBranch:
          RunBlock(step.blocks[slots_[step.inputs[0]].flag() ? 0 : 1], step.outputs);
          Clear(step.blocks[0].frees);
          Clear(step.blocks[1].frees);
          break;
        case plan::Step::kLoop:
          Loop(step);
          break;
      }
      Clear(step.frees);
    }
  }

  void Clear(const plan::Slots& slots) {
    for (const plan::Slot slot : slots) slots_[slot].Clear();
  }

  void Widen(const plan::Slots& slots, kernels::Allocate allocate) {
    if (!has_made_narrow_) return;
    for (const plan::Slot slot : slots) {
      if (slots_[slot].AsNarrow()) slots_[slot] = Widened(context_, slots_[slot], allocate);
    }
  }

 private:
  void Compute(const plan::Step& step) {
    if (has_made_narrow_ && !(step.kind && step.kind->takes_narrow())) Widen(step.inputs, context_.allocate);
    kernels::Split split;
    plan::Call call{step,
                    {slots_, step.inputs},
                    {slots_, step.outputs},
                    context_,
                    step.is_lasting ? AllocateFromHeap : context_.allocate,
                    observer_,
                    state_};
    if (observer_) call.context.split = &split;
    if (step.kind && step.kind->Apply(call)) {
      has_made_narrow_ |= call.has_narrow_output;
      if (observer_ && call.has_begun)
        observer_->End(step, step.outputs.empty() ? plan::Value() : call.outputs[0], split);
      return;
    }
    if (step.blocks.empty()) Refuse(step);
    if (observer_) observer_->Divert(step);
    RunSteps(step.blocks[0]);
  }

  [[noreturn]] void Refuse(const plan::Step& step) const {
    std::vector<std::string> given;
    for (const plan::Slot slot : step.inputs) {
      if (!slots_[slot].is_none()) given.push_back(slots_[slot].Text());
    }
    throw std::runtime_error("the layer " + (step.name.empty() ? step.kind->name() : step.name) + " does not take (" +
                             Join(given, ", ") + "). It expects " + step.kind->Takes());
  }

  // Its last outputs go to `outputs`.
  void RunBlock(const plan::Block& block, const plan::Slots& outputs) {
    RunSteps(block);
    const size_t skipped = block.outputs.size() - outputs.size();
    for (size_t i = 0; i < outputs.size(); ++i) slots_[outputs[i]] = slots_[block.outputs[skipped + i]];
  }

  // Between rounds, the step's outputs hold the carried values.
  void Loop(const plan::Step& step) {
    const plan::Block& body = step.blocks[0];
    const int64_t rounds = slots_[step.inputs[0]].integer();
    bool goes_on = slots_[step.inputs[1]].flag();
    for (size_t i = 0; i < step.outputs.size(); ++i) slots_[step.outputs[i]] = slots_[step.inputs[2 + i]];
    for (int64_t round = 0; goes_on && round < rounds; ++round) {
      slots_[body.inputs[0]] = plan::Value(round);
      for (size_t i = 0; i < step.outputs.size(); ++i) slots_[body.inputs[1 + i]] = std::move(slots_[step.outputs[i]]);
      RunBlock(body, step.outputs);
      goes_on = slots_[body.outputs[0]].flag();
      Clear(body.frees);
    }
  }

  plan::Value* const slots_;
  const kernels::Context context_;
  plan::Observer* const observer_;
  plan::State* const state_;
  bool has_made_narrow_ = false;
};

}  // namespace

plan::Value Executor::Run(plan::Value* arguments, int threads, plan::Observer* observer, plan::State* state) const {
  static const kernels::Kernel* const vectors = kernels::Select(kernels::Operation::kVectors);
  // A call that fails drops its frame, and all that it held.
  Frames taken = TakeFrame();
  Frame& frame = taken.front();
  const plan::Block& body = plan_.body;
  uint64_t shapes = threads;
  for (const plan::Slot slot : body.inputs) HashShapes(frame.slots[slot] = std::exchange(*arguments++, {}), shapes);
  plan::Value result;
  {
    Arena::Use arena(frame.arena, shapes);
    Walk walk(frame.slots.data(),
              {vectors ? vectors->vectors : nullptr, threads, reuses_memory_ ? AllocateFromArena : AllocateFromHeap},
              observer, state);
    walk.RunSteps(body);
    walk.Widen(body.outputs, AllocateFromHeap);
    result = frame.slots[body.outputs[0]];
    walk.Clear(body.frees);
    arena.Learn();
  }
  ReturnFrame(taken);
  return result;
}

Executor::Frames Executor::TakeFrame() const {
  Frames taken;
  {
    const std::lock_guard lock(mutex_);
    if (!idle_.empty()) taken.splice(taken.begin(), idle_, idle_.begin());
  }
  if (!taken.empty()) return taken;
  std::vector<plan::Value>& slots = taken.emplace_back().slots;
  slots.resize(plan_.slot_count);
  for (const auto& [slot, value] : plan_.constants) slots[slot] = value;
  return taken;
}

void Executor::ReturnFrame(Frames& frame) const {
  const std::lock_guard lock(mutex_);
  frame.front().last_call = ++calls_;
  idle_.splice(idle_.begin(), frame);
  if (calls_ - idle_.back().last_call > kMostCallsWithoutFrame) frame.splice(frame.begin(), idle_, --idle_.end());
}

}  // namespace torchrun
