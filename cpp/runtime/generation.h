// Measures a decoder: the time to its first token, and that of each later one.
#pragma once

#include "runtime/handle.h"

namespace torchrun {

// It works on a fork, so the model's own state stays as it is.
Json Generate(torchrun_session& model, const Settings& settings);

}  // namespace torchrun
