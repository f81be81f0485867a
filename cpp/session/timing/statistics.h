// Arithmetic on timings. Nothing here reads a clock.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace torchrun {

struct Summary {
  double min, mean, p50, p90, p99, max, stddev;
  double spread;  // from the 10th to the 90th percentile, as a share of the median
  size_t outliers;
  double drift;  // between the medians of a run's tenths: the standard deviation of their logarithms
};

// What a report keeps of a measurement.
struct Timing {
  double median, spread, calls;
  std::optional<double> drift = {};  // the first releases did not measure it
};

// In percent of the earlier median, with a 95% interval. Above 0 is slower.
struct Change {
  double percent, low, high;
};

// Interpolates between ranks, as numpy.percentile does. These need at least one sample.
double Percentile(const std::vector<double>& sorted, double percent);
double Median(std::vector<double> samples);
// `samples` are in the order of the calls.
Summary Summarise(std::vector<double> samples);

// The standard error of its logarithm.
double ErrorOfMedian(const Timing& timing);
Change ChangeOfMedian(const Timing& before, const Timing& after);

// Whether the latest calls take as long as the ones just before them.
bool HasSettled(const std::vector<double>& samples);

// `samples` are in the order of the calls.
std::vector<Warning> WarningsFor(const std::vector<double>& samples, const Summary& summary);

}  // namespace torchrun
