#include "common/accuracy.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/comparison.h"
#include "common/error.h"

namespace torchrun {
namespace {

constexpr size_t kWorstListed = 10;

struct Graded {
  double value, weight = 1;
};

bool HoldsReals(const torchrun_value& tensor) { return Contains("fc", {&DTypeOf(tensor.dtype).numpy_kind, 1}); }

// That of the output which is furthest off, so that a large output hides no small one.
Graded CosineOf(const torchrun_result& actual, const torchrun_result& expected) {
  double least = actual.count == expected.count;
  for (int64_t i = 0; i < actual.count && actual.count == expected.count; ++i) {
    Comparison comparison;
    comparison.Add(actual.values[i], expected.values[i]);
    least = std::min(least, comparison.cosine());
  }
  return {least};
}

std::optional<torchrun_value> FirstTensor(const torchrun_result& answer) {
  for (const torchrun_value* value = answer.values; value < answer.values + answer.count; ++value) {
    if (value->kind == TORCHRUN_TENSOR) return *value;
  }
  return answer.count ? AsTensor(answer.values[0]) : std::nullopt;
}

// A row of whole numbers has one, which is the class itself. A NaN is no class.
double ClassIn(const torchrun_value& tensor, size_t row, size_t classes) {
  if (!HoldsReals(tensor)) return ElementOf(tensor, row).real();
  size_t best = 0;
  for (size_t i = 0; i < classes; ++i) {
    const double score = ElementOf(tensor, row * classes + i).real();
    if (std::isnan(score)) return NAN;
    if (score > ElementOf(tensor, row * classes + best).real()) best = i;
  }
  return best;
}

Graded Top1Of(const torchrun_result& actual, const torchrun_result& expected) {
  const auto ours = FirstTensor(actual), theirs = FirstTensor(expected);
  size_t classes = 1;
  for (int64_t axis = 0; theirs && HoldsReals(*theirs) && axis < theirs->count; ++axis) {
    const bool is_batch = axis == 0 && theirs->count > 1;
    if (!is_batch && theirs->shape[axis] > 1) classes = theirs->shape[axis];
  }
  if (!theirs || ElementCount(*theirs) == 0 || (HoldsReals(*theirs) && classes == 1))
    throw BadInput("The model's first output has no classes to choose among.", "Use --metric cosine.");
  const size_t rows = ElementCount(*theirs) / classes;
  double same = 0;
  if (ours && ours->dtype == theirs->dtype && ShapeOf(*ours) == ShapeOf(*theirs)) {
    for (size_t row = 0; row < rows; ++row) same += ClassIn(*ours, row, classes) == ClassIn(*theirs, row, classes);
  }
  return {same / rows, static_cast<double>(rows)};
}

}  // namespace

void Accuracy::Add(const std::string& sample, const torchrun_result& actual, const torchrun_result& expected) {
  const Graded graded = (metric_ == "top1" ? Top1Of : CosineOf)(actual, expected);
  Comparison comparison;
  comparison.Add(actual.values, actual.count, expected.values, expected.count);
  const double error = comparison.same_structure() ? comparison.relative() : INFINITY;
  ++samples_;
  sum_ += graded.value * graded.weight;
  weight_ += graded.weight;
  most_relative_error_ = std::max(most_relative_error_, error);
  worst_.push_back({sample, graded.value, error});
  std::stable_sort(worst_.begin(), worst_.end(), [](const Score& a, const Score& b) {
    return std::tie(a.value, b.relative_error) < std::tie(b.value, a.relative_error);
  });
  worst_.resize(std::min(worst_.size(), kWorstListed));
}

Json Accuracy::Describe(std::optional<double> at_least) const {
  Json worst = Json::array();
  for (const Score& score : worst_)
    worst.push_back({{"sample", score.sample}, {"value", score.value}, {"relative_error", score.relative_error}});
  return {{"samples", samples_},
          {"metric", metric_},
          {"value", sum_ / weight_},
          {"at_least", at_least ? Json(*at_least) : Json()},
          {"passed", !at_least || sum_ / weight_ >= *at_least},
          {"max_relative_error", most_relative_error_},
          {"worst", worst}};
}

}  // namespace torchrun
