// The parts of a report that are the same for every kind of model.
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "session/timing/measure.h"

namespace torchrun {

// The CPU, the SDK and every setting.
Json Context(const Settings& settings);
void AddWarnings(Json& report, const std::vector<Warning>& warnings);
void AddMeasurement(Json& report, const Measurement& measurement, const Settings& settings);

}  // namespace torchrun
