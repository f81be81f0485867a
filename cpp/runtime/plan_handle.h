// A saved plan behind the C interface.
#pragma once

#include "runtime/handle.h"
#include "runtime/plan_session.h"

namespace torchrun {

std::unique_ptr<torchrun_session> HandleOf(std::shared_ptr<PlanSession> session);

}  // namespace torchrun
