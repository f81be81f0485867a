#pragma once

#include "api/session.h"

namespace torchrun {

// The time of each operator that the model calls, with the operators inside it counted as its own.
Json Profile(Session& session, const Settings& settings, const Stack& arguments);

}  // namespace torchrun
