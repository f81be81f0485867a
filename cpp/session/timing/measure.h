// The timing loop: warm up, then measure, on one or several concurrent callers.
#pragma once

#include <functional>
#include <vector>

#include "base/settings.h"
#include "session/timing/statistics.h"

namespace torchrun {

constexpr size_t kMostTimedCalls = 10'000'000;  // bounds the memory of a long --duration

using Clock = std::function<double()>;  // milliseconds
double NowMs();

struct Measurement {
  std::vector<double> samples_ms;  // one stream after another
  int64_t warmup = 0;              // calls, over all streams
  double wall_ms = 0;
  std::vector<Warning> warnings;
};

// One timed call, which returns its milliseconds. The argument is the stream's number.
using TimedCall = std::function<double(int)>;

Measurement Measure(const TimedCall& call, const Settings& settings, const Clock& clock = NowMs);

}  // namespace torchrun
