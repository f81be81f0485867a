// How near one output is to its reference. 1 is the same. docs/gates.md defines each metric.
#pragma once

#include "base/values.h"

namespace torchrun {

// A mean over rows. One that is blank on both sides, such as all zeros, would lift it for nothing, and is left out.
struct Mean {
  double sum = 0, weight = 0;

  void Add(double value, double its_weight = 1) { sum += value * its_weight, weight += its_weight; }
  double value() const { return weight ? sum / weight : 1; }
};

// Two tensors of one shape and type, with their NaNs and infinities in the same places.
struct TensorPair {
  torchrun_value actual, expected;
  size_t rows;  // the items of its batch
};

// Sums over pairs of numbers, from which two vectors' angle and lengths follow.
class Moments {
 public:
  void Add(Number actual, Number expected);

  size_t count() const { return count_; }
  size_t nonzeros() const { return nonzeros_; }  // of the reference
  bool is_blank() const;

  double Cosine() const;
  // The lower of the cosine and the likeness of the lengths, which a given error lowers by as much.
  double CosineAndLength() const;
  // The cosine about the means, so that an offset hides nothing.
  double Correlation() const;
  // 1 less the relative error.
  double Closeness() const;

 private:
  size_t count_ = 0, nonzeros_ = 0;
  bool differs_ = false, varies_ = false;
  Number first_, actual_sum_, expected_sum_;
  double actual_squares_ = 0, expected_squares_ = 0, error_squares_ = 0;
};

// The slices of an output along each axis after the first, over a whole data set. Where a tensor holds boxes in
// pixels and their scores, a row shows only the boxes.
class Columns {
 public:
  void Add(const TensorPair& pair);
  // The mean of the slices, along the axis where that is lowest.
  double Similarity() const;

 private:
  std::vector<std::vector<Moments>> by_axis_;
};

Mean CosineOfRows(const TensorPair& pair);
Mean SimilarityOfRows(const TensorPair& pair);
Mean ShareOfSameClass(const TensorPair& pair, size_t class_axis);
// Minus the Kullback-Leibler divergence of each place's distribution from the reference's, so that 0 is the same.
Mean NegatedDivergence(const TensorPair& pair, size_t class_axis);
Mean ShareOfSameWholeNumbers(const TensorPair& pair);

}  // namespace torchrun
