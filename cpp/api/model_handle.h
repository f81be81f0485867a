// A model's own file behind the C interface.
#pragma once

#include "runtime/handle.h"

namespace torchrun {

std::unique_ptr<torchrun_session> OpenModel(const Settings& settings);

}  // namespace torchrun
