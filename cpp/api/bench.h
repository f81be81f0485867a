#pragma once

#include "api/session.h"

namespace torchrun {

Json Bench(Session& session, const Settings& settings, const Stack& arguments, Result* first_answer);
Json BenchGemm(const Settings& settings);

}  // namespace torchrun
