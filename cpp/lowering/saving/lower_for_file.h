// From a model to one that can be saved: every method as steps that have a spelling.
#pragma once

#include <set>

#include "lowering/model/model.h"
#include "lowering/patterns/matcher.h"
#include "plan/file/saved_model.h"

namespace torchrun {

struct LoweredModel {
  plan::SavedModel saved;         // with no examples. It shares the model's memory
  std::set<std::string> unknown;  // the operators that no general step serves
  Names kept_in_fp32;
};

// With `uses_libtorch`, that takes the unknown operators, and the inputs that a general step declines. Without it, the
// result is of use only if none is unknown. Throws Unsavable if the model has what neither can take.
LoweredModel LowerForFile(const Model& model, const Recipe& recipe, bool uses_libtorch);

// With no steps yet.
plan::SavedMethod OutlineOfMethod(const Method& method);

}  // namespace torchrun
