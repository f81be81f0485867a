#include "session/answers/metrics.h"

#include <functional>
#include <numeric>

#include "session/answers/comparison.h"
#include "session/answers/scales.h"

namespace torchrun {
namespace {

constexpr size_t kLeastInColumn = 8;  // fewer numbers are too often all near zero
constexpr int64_t kNoClass = -1, kOtherClass = -2;

// What has overflowed, or divides by zero, scores nothing.
double AsScore(double value) { return std::isfinite(value) ? std::clamp(value, -1.0, 1.0) : 0; }

double CosineFrom(double actual_squares, double expected_squares, double error_squares) {
  return AsScore((actual_squares + expected_squares - error_squares) /
                 (2 * std::sqrt(actual_squares) * std::sqrt(expected_squares)));
}

size_t StrideOf(const torchrun_value& tensor, size_t axis) {
  return std::accumulate(tensor.shape + axis + 1, tensor.shape + tensor.count, size_t{1}, std::multiplies<>());
}

// Infinities and masked logits would drown the rest.
bool IsMasked(Number actual, Number expected, const Scales& scales) {
  return !IsFinite(expected) || (actual == expected && !scales.IsOrdinary(SizeOf(expected)));
}

bool AreTwoProbabilities(const torchrun_value& tensor, size_t start) {
  const double first = ElementOf(tensor, start).real(), second = ElementOf(tensor, start + 1).real();
  return first >= 0 && second >= 0 && std::abs(first + second - 1) < 1e-3;
}

// One number has no direction, so its error is taken instead. Two probabilities say no more than one.
Mean MeanOfRows(const TensorPair& pair, double (*score_of_vector)(const Moments&)) {
  const Scales scales(pair.actual, pair.expected);
  const size_t width = ElementCount(pair.expected) / pair.rows;
  Mean mean;
  for (size_t start = 0; start < pair.rows * width; start += width) {
    Moments row;
    for (size_t i = start; i < start + width; ++i) {
      const Number actual = ElementOf(pair.actual, i), expected = ElementOf(pair.expected, i);
      if (width == 1 || !IsMasked(actual, expected, scales)) row.Add(actual, expected);
    }
    const bool is_one_number = row.count() == 1 || (width == 2 && AreTwoProbabilities(pair.expected, start));
    if (!row.is_blank()) mean.Add(is_one_number ? row.Closeness() : score_of_vector(row));
  }
  return mean;
}

struct Labels {
  int64_t actual, expected;
};

// The label that the reference has in more than half of the places.
std::optional<int64_t> BackgroundOf(const std::vector<Labels>& labels) {
  int64_t candidate = 0;
  size_t lead = 0;  // Boyer and Moore's vote
  for (const Labels& each : labels) {
    if (lead == 0) candidate = each.expected;
    each.expected == candidate ? ++lead : --lead;
  }
  const size_t count =
      std::count_if(labels.begin(), labels.end(), [&](const Labels& each) { return each.expected == candidate; });
  return 2 * count > labels.size() ? std::optional(candidate) : std::nullopt;
}

// In a mask, the background on which both agree is left out, as it is from an intersection over union.
Mean ShareOfSameLabels(const std::vector<Labels>& labels, bool is_mask) {
  const std::optional<int64_t> background = is_mask ? BackgroundOf(labels) : std::nullopt;
  Mean mean;
  for (const auto& [actual, expected] : labels) {
    if (actual != expected || expected != background) mean.Add(actual == expected);
  }
  return mean;
}

// A tie must be the same tie, or else a model that answers all zeros would always be right about class 0.
// Gives nothing where all classes tie on both sides.
std::optional<Labels> ClassesAt(const TensorPair& pair, size_t start, size_t classes, size_t stride) {
  const auto score = [&](const torchrun_value& side, size_t i) { return ElementOf(side, start + i * stride).real(); };
  double our_best = -INFINITY, their_best = -INFINITY;
  for (size_t i = 0; i < classes; ++i) {
    if (std::isnan(score(pair.expected, i))) return Labels{kOtherClass, kNoClass};
    our_best = std::max(our_best, score(pair.actual, i));
    their_best = std::max(their_best, score(pair.expected, i));
  }
  int64_t best = 0;
  size_t tied = 0;
  bool is_same = true;
  for (size_t i = 0; i < classes; ++i) {
    const bool is_best = score(pair.expected, i) == their_best;
    if (is_best && tied++ == 0) best = i;
    is_same &= is_best == (score(pair.actual, i) == our_best);
  }
  if (is_same && tied == classes) return std::nullopt;
  return Labels{is_same ? best : kOtherClass, best};
}

std::vector<double> ScoresAt(const torchrun_value& tensor, size_t start, size_t classes, size_t stride) {
  std::vector<double> scores(classes);
  for (size_t i = 0; i < classes; ++i) scores[i] = ElementOf(tensor, start + i * stride).real();
  return scores;
}

bool AreProbabilities(const std::vector<double>& scores) {
  return *std::min_element(scores.begin(), scores.end()) >= 0 &&
         std::abs(std::accumulate(scores.begin(), scores.end(), 0.0) - 1) < 1e-3;
}

void ToLogProbabilities(std::vector<double>& scores, bool are_probabilities) {
  // A probability that has sunk to 0 in float32 is not infinitely unlikely.
  for (double& score : scores) score = are_probabilities ? std::log(std::max(score, 1e-45)) : score;
  const double peak = *std::max_element(scores.begin(), scores.end());
  double sum = 0;
  for (const double score : scores) sum += std::exp(score - peak);
  const double offset = peak + std::log(sum);
  for (double& score : scores) score -= offset;
}

}  // namespace

void Moments::Add(Number actual, Number expected) {
  if (count_++ == 0) first_ = expected;
  nonzeros_ += expected != 0.0;
  varies_ |= expected != first_;
  differs_ |= actual != expected;
  actual_sum_ += actual, expected_sum_ += expected;
  actual_squares_ += std::norm(actual), expected_squares_ += std::norm(expected);
  error_squares_ += std::norm(actual - expected);
}

bool Moments::is_blank() const { return !differs_ && !varies_ && (count_ != 1 || first_ == 0.0); }

double Moments::Cosine() const { return differs_ ? CosineFrom(actual_squares_, expected_squares_, error_squares_) : 1; }

double Moments::CosineAndLength() const {
  if (!differs_) return 1;
  const double lengths = std::sqrt(actual_squares_) * std::sqrt(expected_squares_);
  return std::min(Cosine(), AsScore(2 * lengths / (actual_squares_ + expected_squares_)));
}

double Moments::Correlation() const {
  const auto centred = [&](double squares, Number sum) { return squares - std::norm(sum) / count_; };
  const double variation = centred(expected_squares_, expected_sum_);
  // That of two numbers is only a sign, and what varies by no more than rounding has none.
  if (!differs_ || count_ < 3 || variation <= kUsualShare * kUsualShare * expected_squares_) return 1;
  return CosineFrom(centred(actual_squares_, actual_sum_), variation,
                    centred(error_squares_, actual_sum_ - expected_sum_));
}

double Moments::Closeness() const {
  return differs_ ? std::max(0.0, AsScore(1 - std::sqrt(error_squares_ / expected_squares_))) : 1;
}

void Columns::Add(const TensorPair& pair) {
  const Scales scales(pair.actual, pair.expected);
  const Shape shape = ShapeOf(pair.expected);
  const size_t count = ElementCount(pair.expected);
  by_axis_.resize(std::max(by_axis_.size(), shape.size()));
  for (size_t axis = 1; axis < shape.size(); ++axis) {
    const size_t length = shape[axis], stride = StrideOf(pair.expected, axis);
    if (length < 2) continue;
    by_axis_[axis].resize(std::max(by_axis_[axis].size(), length));
    for (size_t i = 0; i < count; ++i) {
      const Number actual = ElementOf(pair.actual, i), expected = ElementOf(pair.expected, i);
      if (!IsMasked(actual, expected, scales)) by_axis_[axis][i / stride % length].Add(actual, expected);
    }
  }
}

double Columns::Similarity() const {
  double lowest = 1;
  for (const std::vector<Moments>& columns : by_axis_) {
    Mean mean;
    for (const Moments& column : columns) {
      if (column.nonzeros() >= kLeastInColumn) mean.Add(column.CosineAndLength());
    }
    lowest = std::min(lowest, mean.value());
  }
  return lowest;
}

Mean CosineOfRows(const TensorPair& pair) {
  return MeanOfRows(pair, [](const Moments& row) { return row.Cosine(); });
}

Mean SimilarityOfRows(const TensorPair& pair) {
  return MeanOfRows(pair, [](const Moments& row) { return std::min(row.CosineAndLength(), row.Correlation()); });
}

Mean ShareOfSameClass(const TensorPair& pair, size_t class_axis) {
  const size_t classes = pair.expected.shape[class_axis], stride = StrideOf(pair.expected, class_axis);
  const size_t places = ElementCount(pair.expected) / classes;
  std::vector<Labels> labels;
  for (size_t place = 0; place < places; ++place) {
    if (const auto found = ClassesAt(pair, place / stride * stride * classes + place % stride, classes, stride))
      labels.push_back(*found);
  }
  return ShareOfSameLabels(labels, places > pair.rows);
}

Mean NegatedDivergence(const TensorPair& pair, size_t class_axis) {
  const size_t classes = pair.expected.shape[class_axis], stride = StrideOf(pair.expected, class_axis);
  Mean mean;
  for (size_t place = 0; place < ElementCount(pair.expected) / classes; ++place) {
    const size_t start = place / stride * stride * classes + place % stride;
    std::vector<double> ours = ScoresAt(pair.actual, start, classes, stride),
                        theirs = ScoresAt(pair.expected, start, classes, stride);
    const bool are_probabilities = AreProbabilities(theirs);
    ToLogProbabilities(ours, are_probabilities);
    ToLogProbabilities(theirs, are_probabilities);
    double divergence = 0;
    for (size_t i = 0; i < classes; ++i)
      divergence += theirs[i] == -INFINITY ? 0 : std::exp(theirs[i]) * (theirs[i] - ours[i]);
    mean.Add(std::isnan(divergence) ? -INFINITY : -std::max(divergence, 0.0));
  }
  return mean;
}

Mean ShareOfSameWholeNumbers(const TensorPair& pair) {
  const auto label = [](const torchrun_value& side, size_t i) {
    return side.dtype == TORCHRUN_INT64 ? static_cast<const int64_t*>(side.data)[i]
                                        : static_cast<int64_t>(ElementOf(side, i).real());
  };
  std::vector<Labels> labels(ElementCount(pair.expected));
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = {label(pair.actual, i), label(pair.expected, i)};
  return ShareOfSameLabels(labels, labels.size() > pair.rows);
}

}  // namespace torchrun
