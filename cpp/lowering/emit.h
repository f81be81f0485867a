// The plan of a model that stays open in libtorch, whose interpreter takes what lies between the matches.
#pragma once

#include "lowering/model/model.h"
#include "lowering/patterns/matcher.h"

namespace torchrun {

// The plan takes the method's arguments, without the module. The model must outlive it.
plan::Plan Emit(const GraphPtr& graph, const Matcher& matcher, const Model& model);

}  // namespace torchrun
