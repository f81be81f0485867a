// How near a model's answers stay to fp32's over a data set. It keeps sums and the worst few, however many it is given.
#pragma once

#include <map>
#include <optional>

#include "base/json.h"
#include "base/settings.h"
#include "session/answers/metrics.h"

namespace torchrun {

class Accuracy {
 public:
  // Of the settings, it takes `metric`, `class_axes`, `at_least` and `at_most`.
  explicit Accuracy(const Settings& settings);

  // `batches` are the lengths that the sample's batch may have. Refuses an answer that it cannot judge.
  void Add(const std::string& sample, const Shape& batches, const torchrun_result& actual,
           const torchrun_result& expected);
  // Refuses if no answer had anything to judge.
  Json Describe() const;

 private:
  struct Score {
    std::string sample;
    double value, relative_error;
  };

  struct OutputScore {
    Mean mean;
    Columns columns;
  };

  Mean ScoreOf(size_t index, const Shape& batches, const torchrun_value& actual, const torchrun_value& expected);
  std::optional<size_t> ClassAxisOf(size_t index, const TensorPair& pair) const;
  double WeightOf(const Mean& score) const { return needs_classes() ? score.weight : score.weight > 0; }
  bool needs_classes() const { return metric_ == "top1" || is_divergence(); }
  // Its scores are kept negated, so that the lowest is the worst for every metric.
  bool is_divergence() const { return metric_ == "kl"; }
  double Reported(double score) const { return is_divergence() ? std::max(0.0, -score) : score; }
  Mean DivergenceOf(size_t index, const TensorPair& pair, bool is_alike);

  const std::string metric_;
  const std::vector<std::string> class_axes_;
  const std::optional<double> at_least_, at_most_;
  size_t samples_ = 0, blank_ = 0;
  bool has_classes_ = false, has_nonzero_ = false;
  double most_relative_error_ = 0;
  Mean of_samples_;
  std::map<size_t, OutputScore> of_outputs_;
  std::vector<Score> worst_;
};

}  // namespace torchrun
