// Whether two reports of --bench measured the same work. A gate is there to judge a change of the model or the SDK, so
// those may differ, and nothing else that the time depends on.
#pragma once

#include "base/json.h"

namespace torchrun {

struct Difference {
  std::string code, message;
  bool is_other_work;
};

std::vector<Difference> DifferencesFrom(const Json& baseline, const Json& report);

// Null where the report has no such place, which is a JSON pointer.
Json At(const Json& report, const char* place);

}  // namespace torchrun
