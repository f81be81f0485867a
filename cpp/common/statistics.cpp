#include "common/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/text.h"

namespace torchrun {
namespace {

constexpr size_t kSettlingWindow = 4;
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

// The standard error of the median's logarithm, were the times log-normal. Neighbouring calls meet the same
// disturbance, so no run counts as more than a few independent ones. A run of under five calls shows no spread.
double ErrorOfMedian(const Timing& timing) {
  constexpr double kDeviationsInSpread = 2.563, kMedianOverMean = 1.253, kMostIndependentCalls = 10;
  const double spread = timing.calls < 5 ? std::max(timing.spread, kNoisySpread) : timing.spread;
  return kMedianOverMean * std::log1p(spread) / kDeviationsInSpread /
         std::sqrt(std::min(timing.calls, kMostIndependentCalls));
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
  std::sort(samples.begin(), samples.end());
  Summary summary{};
  summary.min = samples.front();
  summary.max = samples.back();
  summary.mean =
      std::clamp(std::accumulate(samples.begin(), samples.end(), 0.0) / samples.size(), summary.min, summary.max);
  summary.p50 = Percentile(samples, 50);
  summary.p90 = Percentile(samples, 90);
  summary.p99 = Percentile(samples, 99);
  double squares = 0;
  for (double sample : samples) squares += (sample - summary.mean) * (sample - summary.mean);
  summary.stddev = samples.size() > 1 ? std::sqrt(squares / (samples.size() - 1)) : 0;
  summary.spread = summary.p50 > 0 ? (summary.p90 - Percentile(samples, 10)) / summary.p50 : 0;
  const double threshold = OutlierThreshold(samples, summary.p50);
  summary.outliers = samples.end() - std::upper_bound(samples.begin(), samples.end(), threshold);
  return summary;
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
