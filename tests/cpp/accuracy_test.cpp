#include "common/accuracy.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>

#include "common/error.h"
#include "common/statistics.h"

namespace torchrun {
namespace {

double Metric(const char* metric, const Shape& shape, std::vector<float> actual, std::vector<float> expected) {
  Result ours, theirs;
  const int64_t rank = shape.size();
  ours.Add({TORCHRUN_TENSOR, TORCHRUN_FLOAT32, rank, shape.data(), actual.data(), 0, 0});
  theirs.Add({TORCHRUN_TENSOR, TORCHRUN_FLOAT32, rank, shape.data(), expected.data(), 0, 0});
  Accuracy accuracy(metric);
  accuracy.Add("sample", ours, theirs);
  return accuracy.Describe({})["value"];
}

TEST(Accuracy, CosineIsOfTheAngleAlone) {
  EXPECT_NEAR(Metric("cosine", {2}, {3, 3}, {1, 0}), std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(Metric("cosine", {2}, {-1, -2}, {1, 2}), -1, 1e-12);
  EXPECT_EQ(Metric("cosine", {2}, {0, 0}, {0, 0}), 1);
  EXPECT_EQ(Metric("cosine", {2}, {0, 0}, {1, 0}), 0);
}

TEST(Accuracy, NeitherANaNNorAMaskedLogitHidesAnError) {
  EXPECT_EQ(Metric("cosine", {2}, {1, NAN}, {1, 2}), 0);
  EXPECT_NEAR(Metric("cosine", {3}, {0, 1, -FLT_MAX}, {1, 0, -FLT_MAX}), 0, 1e-12);
  EXPECT_EQ(Metric("top1", {2}, {NAN, 0}, {1, 0}), 0);
}

TEST(Accuracy, Top1TakesTheLastAxisThatHasClasses) {
  EXPECT_EQ(Metric("top1", {2, 2, 1, 1}, {1, 2, 1, 2}, {1, 2, 2, 1}), 0.5);
  EXPECT_THROW(Metric("top1", {2, 1}, {1, 2}, {1, 2}), Error);
}

TEST(ChangeOfMedian, HasAnIntervalThatGrowsWithTheSpreadAndWithFewCalls) {
  const Change steady = ChangeOfMedian({10, 0.01, 100}, {11, 0.01, 100});
  EXPECT_NEAR(steady.percent, 10, 1e-9);
  EXPECT_TRUE(steady.low > 9 && steady.high < 11);
  EXPECT_LT(ChangeOfMedian({10, 0.5, 100}, {11, 0.01, 100}).low, 0);
  EXPECT_LT(ChangeOfMedian({10, 0, 1}, {11, 0, 1}).low, 0);
}

}  // namespace
}  // namespace torchrun
