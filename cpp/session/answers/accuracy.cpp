#include "session/answers/accuracy.h"

#include <tuple>

#include "base/error.h"
#include "session/answers/comparison.h"
#include "session/answers/scales.h"

namespace torchrun {
namespace {

constexpr size_t kWorstListed = 10;
constexpr char kNameClassAxes[] =
    "Give --class-axis an axis for each output, or none for one without classes: 1 for N x C x H x W, -1 for "
    "N x T x C, or 1,none for scores and boxes.";

struct Parts {
  std::vector<torchrun_value> outputs;
  std::vector<torchrun_value> frame;  // the containers around them, and the keys
};

void CollectParts(const torchrun_value*& next, Parts& parts) {
  const torchrun_value& value = *next++;
  if (value.kind < TORCHRUN_TUPLE) return parts.outputs.push_back(value);
  parts.frame.push_back(value);
  for (int64_t i = 0; i < value.count; ++i) {
    if (value.kind == TORCHRUN_DICT) parts.frame.push_back(*next++);
    CollectParts(next, parts);
  }
}

Parts PartsOf(const torchrun_result& answer) {
  Parts parts;
  for (const torchrun_value* next = answer.values; next < answer.values + answer.count;) CollectParts(next, parts);
  return parts;
}

bool HaveSameFrame(const Parts& ours, const Parts& theirs) {
  Comparison comparison;
  comparison.Add(ours.frame.data(), ours.frame.size(), theirs.frame.data(), theirs.frame.size());
  return comparison.same_structure() && ours.outputs.size() == theirs.outputs.size();
}

// An output of one axis is a number for each item if it is as long as the batch, and else one vector.
size_t RowsOf(const torchrun_value& tensor, const Shape& batches) {
  const bool has_batch =
      tensor.count > 1 || (tensor.count == 1 && std::count(batches.begin(), batches.end(), tensor.shape[0]));
  return has_batch ? tensor.shape[0] : 1;
}

void RequireFiniteRows(size_t index, const torchrun_value& tensor, size_t rows) {
  const size_t count = ElementCount(tensor);
  for (size_t row = 0; count && row < rows; ++row) {
    size_t i = row * (count / rows);
    const size_t end = i + count / rows;
    while (i < end && !IsFinite(ElementOf(tensor, i))) ++i;
    if (i < end) continue;
    throw BadInput(
        Format("even in plain fp32, row %zu of output %zu is all NaN or infinite, so it cannot be judged.", row, index),
        "Mend the sample, or remove it.");
  }
}

}  // namespace

Accuracy::Accuracy(const Settings& settings)
    : metric_(settings.metric.value_or("similarity")),
      class_axes_(settings.class_axes),
      at_least_(settings.at_least),
      at_most_(settings.at_most) {}

std::optional<size_t> Accuracy::ClassAxisOf(size_t index, const TensorPair& pair) const {
  const Shape shape = ShapeOf(pair.expected);
  const int64_t rank = shape.size();
  const std::string output = Format("output %zu has the shape ", index) + ShapeText(shape);
  if (!class_axes_.empty()) {
    const std::optional<int64_t> axis = ParseInteger(class_axes_[class_axes_.size() == 1 ? 0 : index]);
    if (!axis) return std::nullopt;
    if (*axis < -rank || *axis >= rank || shape[(*axis + rank) % rank] < 2)
      throw BadInput(output + ", with no classes along axis " + std::to_string(*axis) + ".", kNameClassAxes);
    return (*axis + rank) % rank;
  }
  // A language model's logits come first, as N x T x C, and its caches after them.
  if (is_divergence() && index > 0) return std::nullopt;
  if (is_divergence() && rank == 3 && shape[2] > 1) return 2;
  std::vector<size_t> candidates;
  for (int64_t axis = rank > 1 || pair.rows > 1; axis < rank; ++axis) {
    if (shape[axis] > 1) candidates.push_back(axis);
  }
  if (candidates.empty()) return std::nullopt;
  if (index > 0) throw BadInput(output + ", which does not say whether it holds classes.", kNameClassAxes);
  if (candidates.size() > 1) throw BadInput(output + ", which does not say where its classes are.", kNameClassAxes);
  return candidates[0];
}

Mean Accuracy::DivergenceOf(size_t index, const TensorPair& pair, bool is_alike) {
  const std::optional<size_t> axis = IsWhole(pair.expected) ? std::nullopt : ClassAxisOf(index, pair);
  if (!axis) return {};
  has_classes_ = true;
  return is_alike ? NegatedDivergence(pair, *axis) : Mean{-INFINITY, 1};
}

Mean Accuracy::ScoreOf(size_t index, const Shape& batches, const torchrun_value& actual,
                       const torchrun_value& expected) {
  Comparison comparison;
  comparison.Add(actual, expected);
  const auto ours = AsTensor(actual), theirs = AsTensor(expected);
  if (is_divergence() && (!ours || !theirs || ElementCount(*theirs) == 0))
    return comparison.agrees() ? Mean() : Mean{-INFINITY, 1};
  if (!ours || !theirs) {
    const bool are_none = actual.kind == TORCHRUN_NONE && expected.kind == TORCHRUN_NONE;
    return are_none ? Mean() : Mean{1.0 * comparison.agrees(), 1};
  }
  const TensorPair pair{*ours, *theirs, RowsOf(*theirs, batches)};
  RequireFiniteRows(index, *theirs, pair.rows);
  if (ElementCount(*theirs) == 0) return comparison.has_same_shapes() ? Mean() : Mean{0, 1};
  for (size_t i = 0, count = ElementCount(*theirs); i < count && !has_nonzero_; ++i)
    has_nonzero_ = ElementOf(*theirs, i) != 0.0;
  const bool is_alike =
      comparison.has_same_shapes() && comparison.has_same_non_finite() && ours->dtype == theirs->dtype;
  if (is_divergence()) return DivergenceOf(index, pair, is_alike);
  const Mean unlike{0, 1.0 * pair.rows};
  if (IsWhole(*theirs)) {
    has_classes_ = true;
    return is_alike ? ShareOfSameWholeNumbers(pair) : unlike;
  }
  if (metric_ == "top1") {
    if (const std::optional<size_t> axis = ClassAxisOf(index, pair)) {
      has_classes_ = true;
      return is_alike ? ShareOfSameClass(pair, *axis) : Mean{0, 1.0 * ElementCount(*theirs) / theirs->shape[*axis]};
    }
  }
  if (!is_alike) return unlike;
  if (metric_ == "cosine") return CosineOfRows(pair);
  of_outputs_[index].columns.Add(pair);
  return SimilarityOfRows(pair);
}

void Accuracy::Add(const std::string& sample, const Shape& batches, const torchrun_result& actual,
                   const torchrun_result& expected) {
  const Parts ours = PartsOf(actual), theirs = PartsOf(expected);
  if (class_axes_.size() > 1 && class_axes_.size() != theirs.outputs.size()) {
    throw BadInput(Format("it has %zu outputs, and --class-axis gives %zu.", theirs.outputs.size(), class_axes_.size()),
                   kNameClassAxes);
  }
  const bool has_same_frame = HaveSameFrame(ours, theirs);
  Mean lowest = has_same_frame ? Mean() : Mean{is_divergence() ? -INFINITY : 0, 1};
  for (size_t i = 0; has_same_frame && i < theirs.outputs.size(); ++i) {
    const Mean score = ScoreOf(i, batches, ours.outputs[i], theirs.outputs[i]);
    if (score.weight == 0) continue;
    of_outputs_[i].mean.Add(score.value(), WeightOf(score));
    if (lowest.weight == 0 || score.value() < lowest.value()) lowest = score;
  }
  ++samples_;
  blank_ += lowest.weight == 0;
  of_samples_.Add(lowest.value(), WeightOf(lowest));

  Comparison comparison;
  comparison.Add(actual.values, actual.count, expected.values, expected.count);
  const double error = comparison.same_structure() ? comparison.relative() : INFINITY;
  most_relative_error_ = std::max(most_relative_error_, error);
  worst_.push_back({sample, lowest.value(), error});
  std::stable_sort(worst_.begin(), worst_.end(), [](const Score& a, const Score& b) {
    return std::tie(a.value, b.relative_error) < std::tie(b.value, a.relative_error);
  });
  worst_.resize(std::min(worst_.size(), kWorstListed));
}

Json Accuracy::Describe() const {
  if (blank_ == samples_ && !has_nonzero_) {
    throw BadInput("Every answer is None, empty or all zeros, so there is nothing to judge.",
                   "Add samples in which the model finds something.");
  }
  if (needs_classes() && !has_classes_) {
    throw BadInput("No output of the model has classes to choose among.",
                   "Leave --metric out, or say where they are with --class-axis.");
  }
  double value = of_samples_.value();
  Json outputs = Json::array(), worst = Json::array();
  for (const auto& [index, output] : of_outputs_) {
    if (output.mean.weight == 0) continue;
    const double its_value = std::min(output.mean.value(), output.columns.Similarity());
    outputs.push_back({{"output", index}, {"value", Reported(its_value)}});
    value = std::min(value, its_value);
  }
  for (const Score& score : worst_)
    worst.push_back(
        {{"sample", score.sample}, {"value", Reported(score.value)}, {"relative_error", score.relative_error}});
  return {{"samples", samples_},
          {"blank_samples", blank_},
          {"metric", metric_},
          {"value", Reported(value)},
          {"at_least", at_least_ ? Json(*at_least_) : Json()},
          {"at_most", at_most_ ? Json(*at_most_) : Json()},
          {"passed", (!at_least_ || value >= *at_least_) && (!at_most_ || Reported(value) <= *at_most_)},
          {"max_relative_error", most_relative_error_},
          {"outputs", outputs},
          {"worst", worst}};
}

}  // namespace torchrun
