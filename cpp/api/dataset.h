// --dataset: every sample through the model as it was opened, and through plain libtorch in fp32.
#pragma once

#include "api/session.h"

namespace torchrun {

Json Evaluate(Session& session, const Settings& settings);

}  // namespace torchrun
