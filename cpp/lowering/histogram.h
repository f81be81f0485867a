// The sizes of a layer's outputs over any number of samples, in fixed memory, and the grid of bytes that suits them.
#pragma once

#include <vector>

#include "kernels/narrow.h"

namespace torchrun {

class Histogram {
 public:
  // It passes over zeros, which every grid holds, and over what is not finite, which none does.
  void Add(const float* numbers, int64_t count);
  // The one with the least squared error, from rounding and from clipping together. Nothing if it has seen no number.
  std::optional<kernels::ByteGrid> BestGrid() const;

 private:
  static constexpr int kBins = 2048;  // on each side of 0

  void Reach(float magnitude);
  double ClippingError(int side, double limit) const;

  double bin_width_ = 0;
  std::vector<double> counts_[2];  // of negative and of positive numbers, by magnitude
  float peaks_[2] = {};
};

}  // namespace torchrun
