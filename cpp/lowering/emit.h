// From a frozen graph and its matches to a plan.
#pragma once

#include "lowering/model/model.h"
#include "lowering/patterns/matcher.h"

namespace torchrun {

// The plan takes the method's arguments, without the module. The model must outlive it.
plan::Plan Emit(const GraphPtr& graph, const Matcher& matcher, const Model& model);

}  // namespace torchrun
