#pragma once

#include <string>

#include "base/json.h"

namespace torchrun {

// The JSON report, for a person. Its warnings are not included: they go to stderr.
std::string ReportText(const Json& report);

}  // namespace torchrun
