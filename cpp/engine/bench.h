#pragma once

#include "engine/session.h"

namespace torchrun {

Json Bench(Session& session, const Settings& settings, const Stack& arguments);
Json BenchGemm(const Settings& settings);

}  // namespace torchrun
