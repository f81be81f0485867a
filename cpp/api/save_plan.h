// The command "save-plan": lowers the model, writes the file, and checks that file against plain libtorch.
#pragma once

#include "api/session.h"

namespace torchrun {

// To the option "plan", which is of no use if this throws. The session must not have been called.
Json SavePlan(Session& session, const Settings& settings);

}  // namespace torchrun
