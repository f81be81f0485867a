#include "session/timing/measure.h"

#include <gtest/gtest.h>

#include <cmath>

#include "base/text.h"

namespace torchrun {
namespace {

// Calls take the given times, and then the last one for ever, on a clock that only they move.
Measurement Scripted(const std::vector<double>& times, const std::vector<std::string>& options) {
  Settings settings;
  settings.SetAll(options);
  double now = 0;
  size_t calls = 0;
  const auto call = [&](int) {
    const double time = times[std::min(calls++, times.size() - 1)];
    now += time;
    return time;
  };
  return Measure(call, settings, [&] { return now; });
}

std::string Codes(const std::vector<Warning>& warnings) {
  std::vector<std::string> codes;
  for (const Warning& warning : warnings) codes.push_back(warning.code);
  return Join(codes, " ");
}

TEST(Statistics, PercentilesInterpolateAsNumpyDoes) {
  const Summary summary = Summarise({4, 1, 3, 2, 10});
  EXPECT_DOUBLE_EQ(summary.min, 1);
  EXPECT_DOUBLE_EQ(summary.mean, 4);
  EXPECT_DOUBLE_EQ(summary.p50, 3);
  EXPECT_DOUBLE_EQ(summary.p90, 7.6);
  EXPECT_DOUBLE_EQ(summary.p99, 9.76);
  EXPECT_DOUBLE_EQ(summary.max, 10);
  EXPECT_DOUBLE_EQ(summary.stddev, std::sqrt(12.5));
  EXPECT_DOUBLE_EQ(Summarise({7}).p99, 7);
}

TEST(Statistics, WarnsOfOutliersAndOfNoiseOnly) {
  const auto codes = [](const std::vector<double>& samples) { return Codes(WarningsFor(samples, Summarise(samples))); };
  std::vector<double> samples(50, 10);
  samples[20] = 11;
  EXPECT_EQ(codes(samples), "");
  samples[30] = 40;
  EXPECT_EQ(codes(samples), "outliers");
  EXPECT_EQ(codes({8, 12, 9, 13, 7, 11}), "noise");
}

TEST(Measure, WarmsUpUntilSlowFirstCallsArePast) {
  const Measurement measured = Scripted({900, 1500, 400, 300, 200, 100, 10}, {"iterations=5"});
  EXPECT_EQ(measured.samples_ms, std::vector<double>(5, 10));
  EXPECT_EQ(Codes(measured.warnings), "");
}

TEST(Measure, WithoutWarmUpKeepsTheMedianAndWarns) {
  const Measurement measured = Scripted({900, 1500, 10}, {"warmup=0", "iterations=30"});
  const Summary summary = Summarise(measured.samples_ms);
  EXPECT_EQ(summary.p50, 10);
  EXPECT_EQ(Codes(measured.warnings), "no_warmup");
  EXPECT_EQ(Codes(WarningsFor(measured.samples_ms, summary)), "slow_start outliers");
}

TEST(Measure, GivesUpOnTimesThatNeverSettle) {
  std::vector<double> growing{100};
  while (growing.size() < 100) growing.push_back(growing.back() * 1.1);
  EXPECT_EQ(Codes(Scripted(growing, {"iterations=1"}).warnings), "unsettled");
}

TEST(Measure, RunsForADurationOrADefault) {
  EXPECT_EQ(Scripted({10}, {"warmup=2", "duration=0.5"}).samples_ms.size(), 50u);
  EXPECT_EQ(Scripted({10}, {}).wall_ms, 2000);
  EXPECT_EQ(Scripted({1000}, {}).samples_ms.size(), 10u);
}

TEST(Measure, EveryStreamRunsAndOnesFailureEndsAll) {
  Settings settings;
  settings.SetAll({"streams=3", "warmup=1", "iterations=2"});
  EXPECT_EQ(Measure([](int stream) { return stream; }, settings).samples_ms, (std::vector<double>{0, 0, 1, 1, 2, 2}));
  EXPECT_THROW(Measure([](int stream) { return stream == 2 ? throw std::range_error("") : 1.0; }, settings),
               std::range_error);
}

}  // namespace
}  // namespace torchrun
