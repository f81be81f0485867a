#include "session/timing/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"

namespace torchrun {
namespace {

constexpr size_t kSettlingWindow = 4;
constexpr size_t kBatches = 10;
constexpr double kSettledWithin = 0.05;
constexpr double kNoisySpread = 0.25;
constexpr double kWorrisomeOutlierShare = 0.01;

// Ten standard deviations, estimated from the median absolute deviation (Iglewicz and Hoaglin, 1993),
// and at least half as much again as the median, so that a very steady run has no false ones.
double OutlierThreshold(const std::vector<double>& samples, double median) {
  std::vector<double> deviations;
  deviations.reserve(samples.size());
  for (double sample : samples) deviations.push_back(std::abs(sample - median));
  return std::max(median + 10 * 1.4826 * Median(std::move(deviations)), 1.5 * median);
}

double MeanOf(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double StandardDeviation(const std::vector<double>& values) {
  const double mean = MeanOf(values);
  double squares = 0;
  for (double value : values) squares += (value - mean) * (value - mean);
  return values.size() > 1 ? std::sqrt(squares / (values.size() - 1)) : 0;
}

double DriftOf(const std::vector<double>& samples) {
  constexpr double kClockStepMs = 1e-6;
  const size_t count = samples.size(), batches = std::min(count, kBatches);
  std::vector<double> logarithms;
  for (size_t i = 0; i < batches; ++i) {
    const double median = Median({samples.begin() + i * count / batches, samples.begin() + (i + 1) * count / batches});
    logarithms.push_back(std::log(std::max(median, kClockStepMs)));
  }
  return StandardDeviation(logarithms);
}

}  // namespace

double Percentile(const std::vector<double>& sorted, double percent) {
  const double rank = percent / 100 * (sorted.size() - 1);
  const size_t below = static_cast<size_t>(rank), above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (sorted[above] - sorted[below]) * (rank - below);
}

double Median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return Percentile(samples, 50);
}

Summary Summarise(std::vector<double> samples) {
  Summary summary{};
  summary.drift = DriftOf(samples);
  std::sort(samples.begin(), samples.end());
  summary.min = samples.front();
  summary.max = samples.back();
  summary.mean = std::clamp(MeanOf(samples), summary.min, summary.max);
  summary.p50 = Percentile(samples, 50);
  summary.p90 = Percentile(samples, 90);
  summary.p99 = Percentile(samples, 99);
  summary.stddev = StandardDeviation(samples);
  summary.spread = summary.p50 > 0 ? (summary.p90 - Percentile(samples, 10)) / summary.p50 : 0;
  const double threshold = OutlierThreshold(samples, summary.p50);
  summary.outliers = samples.end() - std::upper_bound(samples.begin(), samples.end(), threshold);
  return summary;
}

// Neighbouring calls meet the same disturbance, so the error is taken from batches of them. Where a report has none,
// the run counts as that few calls, with log-normal times. A run of under five calls shows no spread.
double ErrorOfMedian(const Timing& timing) {
  constexpr double kDeviationsInSpread = 2.563, kMedianOverMean = 1.253;
  const double spread = timing.calls < 5 ? std::max(timing.spread, kNoisySpread) : timing.spread;
  const double of_calls = std::log1p(spread) / kDeviationsInSpread;
  const double batches = std::min<double>(timing.calls, kBatches);
  return kMedianOverMean *
         std::max(of_calls / std::sqrt(timing.calls), timing.drift.value_or(of_calls) / std::sqrt(batches));
}

Change ChangeOfMedian(const Timing& before, const Timing& after) {
  const double ratio = after.median / before.median;
  const double margin = std::exp(1.96 * std::hypot(ErrorOfMedian(before), ErrorOfMedian(after)));
  return {100 * (ratio - 1), 100 * (ratio / margin - 1), 100 * (ratio * margin - 1)};
}

bool HasSettled(const std::vector<double>& samples) {
  if (samples.size() < 2 * kSettlingWindow) return false;
  const auto middle = samples.end() - kSettlingWindow;
  const double earlier = Median({middle - kSettlingWindow, middle}), later = Median({middle, samples.end()});
  return std::abs(earlier - later) <= kSettledWithin * later;
}

std::vector<Warning> WarningsFor(const std::vector<double>& samples, const Summary& summary) {
  std::vector<Warning> warnings;
  if (samples.front() > 2 * summary.p50 && samples.size() > 1) {
    warnings.push_back({"slow_start", Format("The first measured call took %.1f times the median. Raise --warmup.",
                                             samples.front() / summary.p50)});
  }
  if (summary.outliers > kWorrisomeOutlierShare * samples.size()) {
    warnings.push_back({"outliers", Format("%zu of %zu calls were far slower than the rest. Stop other programs, or "
                                           "reserve cores with --cpus.",
                                           summary.outliers, samples.size())});
  }
  if (summary.spread > kNoisySpread) {
    warnings.push_back({"noise", Format("Times vary by %.0f%% of the median. Measure on an idle machine, or with "
                                        "fewer --threads.",
                                        100 * summary.spread)});
  }
  return warnings;
}

}  // namespace torchrun
