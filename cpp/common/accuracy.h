// How near a model's answers stay to fp32's over a data set. It keeps sums and the worst few, however many it is given.
#pragma once

#include <optional>

#include "common/json.h"
#include "common/values.h"

namespace torchrun {

class Accuracy {
 public:
  // "cosine" or "top1".
  explicit Accuracy(std::string metric) : metric_(std::move(metric)) {}

  void Add(const std::string& sample, const torchrun_result& actual, const torchrun_result& expected);
  Json Describe(std::optional<double> at_least) const;

 private:
  struct Score {
    std::string sample;
    double value, relative_error;
  };

  const std::string metric_;
  size_t samples_ = 0;
  double sum_ = 0, weight_ = 0, most_relative_error_ = 0;
  std::vector<Score> worst_;
};

}  // namespace torchrun
