// A JSON file that the user names: a tuned configuration, or a saved report.
#pragma once

#include "base/json.h"

namespace torchrun {

// `what` names the kind of file in a message, and `cure` is the next step for one that is not JSON.
Json ReadJsonFile(const std::string& path, const char* what, size_t most_mib, const char* cure);

}  // namespace torchrun
