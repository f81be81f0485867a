// An optimised method as data: constants, and steps that read and write numbered slots.
#pragma once

#include <vector>

#include "plan/packed_weights.h"
#include "plan/value.h"

namespace torchrun::plan {

using Slot = uint32_t;
using Slots = std::vector<Slot>;

class Kind;
struct Step;

struct Block {
  Slots inputs = {}, outputs = {};
  std::vector<Step> steps = {};
  Slots frees = {};  // once its outputs have been read
};

struct Step {
  enum Flow {
    // Runs `kind`. For inputs that its rule does not admit, runs its one block instead, or fails if it has none. That
    // block reads the step's own inputs, and writes its outputs.
    kCompute,
    // Runs the first block if its input is true, else the second, and gives that block's outputs.
    kBranch,
    // Takes the most rounds, whether to start, and the carried values. The block takes the round's number and those
    // values, and gives whether to go on and their next ones.
    kLoop,
  };

  Flow flow = kCompute;
  std::string name = {};  // the path of the module that it came from
  std::shared_ptr<const Kind> kind = {};
  std::vector<std::shared_ptr<PackedWeights>> weights = {};  // that `kind` reads
  Slots inputs = {}, outputs = {};
  std::vector<Block> blocks = {};
  Slots frees = {};  // those that no later step reads
  // Whether its outputs may outlive the call, as results or in the state.
  bool is_lasting = false;
};

struct Plan {
  Slot slot_count = 0;
  std::vector<std::pair<Slot, Value>> constants;
  Block body;  // has one output
};

// Fills in every `frees`.
void MarkLastUses(Plan& plan);

// In program order, into blocks.
template <typename AnyBlock, typename Visit>
void ForEachStep(AnyBlock& block, const Visit& visit) {
  for (auto& step : block.steps) {
    visit(step);
    for (auto& inner : step.blocks) ForEachStep(inner, visit);
  }
}

}  // namespace torchrun::plan
