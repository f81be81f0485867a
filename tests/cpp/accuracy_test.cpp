#include "session/answers/accuracy.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

#include "base/error.h"
#include "session/timing/statistics.h"

namespace torchrun {
namespace {

template <typename T = float>
double Metric(const std::string& metric, const Shape& shape, std::vector<T> actual, std::vector<T> expected,
              std::vector<std::string> class_axes = {}) {
  Result ours, theirs;
  const int64_t rank = shape.size();
  const auto dtype = std::is_integral_v<T> ? TORCHRUN_INT64 : TORCHRUN_FLOAT32;
  ours.Add({TORCHRUN_TENSOR, dtype, rank, shape.data(), actual.data(), 0, 0});
  theirs.Add({TORCHRUN_TENSOR, dtype, rank, shape.data(), expected.data(), 0, 0});
  Settings settings;
  settings.metric = metric;
  settings.class_axes = class_axes;
  Accuracy accuracy(settings);
  accuracy.Add("sample", {4}, ours, theirs);
  return accuracy.Describe()["value"];
}

TEST(Accuracy, CosineIsOfTheAngleAloneWhereThereIsOne) {
  EXPECT_NEAR(Metric("cosine", {2}, {3, 3}, {2, 0}), std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(Metric("cosine", {2}, {-1, -2}, {1, 2}), -1, 1e-12);
  EXPECT_EQ(Metric("cosine", {2}, {0, 0}, {2, 0}), 0);
  EXPECT_EQ(Metric("cosine", {2, 1}, {3, 8}, {4, 8}), 0.875);
  EXPECT_THROW(Metric("cosine", {2}, {0, 0}, {0, 0}), Error);
}

TEST(Accuracy, NeitherANaNNorAMaskedLogitHidesAnError) {
  for (const char* metric : {"similarity", "cosine"}) {
    EXPECT_EQ(Metric(metric, {2}, {1, NAN}, {1, 2}), 0);
    EXPECT_NEAR(Metric(metric, {3}, {0, 1, -FLT_MAX}, {1, 0, -FLT_MAX}), 0, 1e-12);
    EXPECT_THROW(Metric(metric, {2}, {INFINITY, NAN}, {INFINITY, NAN}), Error);
  }
  EXPECT_EQ(Metric("top1", {2}, {NAN, 0}, {1, 0}), 0);
}

TEST(Accuracy, Top1TakesTheOnlyAxisThatCanHaveClassesOrTheOneNamed) {
  EXPECT_EQ(Metric("top1", {2, 2, 1, 1}, {1, 2, 1, 2}, {1, 2, 2, 1}), 0.5);
  EXPECT_THROW(Metric("top1", {2, 1}, {1, 2}, {1, 2}), Error);
  EXPECT_THROW(Metric("top1", {4}, {1, 2, 3, 4}, {1, 2, 3, 4}), Error);  // as long as the batch
  EXPECT_THROW(Metric("top1", {1, 2, 2}, {4, 1, 2, 3}, {4, 1, 2, 3}), Error);
  EXPECT_EQ(Metric("top1", {1, 2, 2}, {4, 1, 5, 6}, {4, 1, 2, 3}, {"-1"}), 1);
  EXPECT_EQ(Metric("top1", {1, 2, 2}, {4, 1, 5, 6}, {4, 1, 2, 3}, {"1"}), 0.5);
  for (const char* axis : {"0", "3", "-4", "-9223372036854775808"})
    EXPECT_THROW(Metric("top1", {1, 2, 2}, {4, 1, 2, 3}, {4, 1, 2, 3}, {axis}), Error);
}

TEST(Accuracy, ATieIsNoVoteForTheFirstClass) {
  EXPECT_EQ(Metric("top1", {1, 2}, {0, 0}, {1, 0}), 0);
  EXPECT_EQ(Metric("top1", {2, 2}, {0, 0, 1, 2}, {0, 0, 2, 1}), 0);
}

TEST(Accuracy, TheBackgroundOfAMaskDoesNotCountButALabelDoes) {
  EXPECT_EQ(Metric<int64_t>("similarity", {1, 6}, {0, 0, 0, 0, 0, 1}, {0, 0, 0, 0, 1, 1}), 0.5);
  EXPECT_EQ(Metric<int64_t>("top1", {4}, {0, 0, 0, 0}, {0, 0, 0, 1}), 0.75);
  std::vector<float> ones(1000, 1), holed = ones;
  holed[0] = 0;
  EXPECT_NEAR(Metric("similarity", {1, 1000}, ones, holed), 0, 1e-3);
}

TEST(Accuracy, InAnyShapeAnAnswerMatchesItselfAndNotItsHalf) {
  std::mt19937 chance(0);
  for (int round = 0; round < 300; ++round) {
    Shape shape(chance() % 5);
    size_t count = 1;
    for (int64_t& length : shape) count *= length = 1 + chance() % 4;
    std::vector<float> answer(count), half(count);
    const float size = std::ldexp(1.f, static_cast<int>(chance() % 120) - 60);
    for (size_t i = 0; i < count; ++i) half[i] = (answer[i] = size * std::normal_distribution<float>()(chance)) / 2;
    EXPECT_EQ(Metric("similarity", shape, answer, answer), 1);
    EXPECT_LT(Metric("similarity", shape, half, answer), 0.81);
  }
}

TEST(ChangeOfMedian, HasAnIntervalThatGrowsWithTheSpreadAndWithFewCalls) {
  const Change steady = ChangeOfMedian({10, 0.01, 100}, {11, 0.01, 100});
  EXPECT_NEAR(steady.percent, 10, 1e-9);
  EXPECT_TRUE(steady.low > 9 && steady.high < 11);
  EXPECT_LT(ChangeOfMedian({10, 0.5, 100}, {11, 0.01, 100}).low, 0);
  EXPECT_LT(ChangeOfMedian({10, 0, 1}, {11, 0, 1}).low, 0);
}

TEST(ChangeOfMedian, JitterAveragesOutAndDriftDoesNot) {
  const auto error_of = [](size_t calls_in_a_phase) {
    std::vector<double> samples;
    for (size_t i = 0; i < 30'000; ++i) samples.push_back(9 + i / calls_in_a_phase % 3);
    const Summary summary = Summarise(samples);
    return ErrorOfMedian({summary.p50, summary.spread, 30'000, summary.drift});
  };
  EXPECT_LT(error_of(1), 0.001);
  EXPECT_GT(error_of(10'000), 0.03);
}

}  // namespace
}  // namespace torchrun
