#include "lowering/histogram.h"

#include <cmath>
#include <numeric>
#include <tuple>

namespace torchrun {

// The bins double in width until they do, so their counts can simply be joined.
void Histogram::Reach(float magnitude) {
  if (bin_width_ == 0) {
    bin_width_ = std::exp2(std::ceil(std::log2(magnitude))) / kBins;
    for (std::vector<double>& counts : counts_) counts.resize(kBins);
  }
  for (; magnitude >= bin_width_ * kBins; bin_width_ *= 2) {
    for (std::vector<double>& counts : counts_) {
      for (int bin = 0; bin < kBins; ++bin) counts[bin] = bin < kBins / 2 ? counts[2 * bin] + counts[2 * bin + 1] : 0;
    }
  }
}

void Histogram::Add(const float* numbers, int64_t count) {
  for (const float* number = numbers; number != numbers + count; ++number) {
    if (!std::isnormal(*number)) continue;
    const float magnitude = std::abs(*number);
    const int side = *number > 0;
    if (magnitude > peaks_[side]) Reach(peaks_[side] = magnitude);
    ++counts_[side][static_cast<int>(magnitude / bin_width_)];
  }
}

double Histogram::ClippingError(int side, double limit) const {
  double error = 0;
  for (int bin = limit / bin_width_; bin < kBins; ++bin) {
    const double excess = std::min<double>((bin + 0.5) * bin_width_, peaks_[side]) - limit;
    if (excess > 0) error += counts_[side][bin] * excess * excess;
  }
  return error;
}

std::optional<kernels::ByteGrid> Histogram::BestGrid() const {
  if (bin_width_ == 0) return std::nullopt;
  constexpr int kShares = 32, kLevels = 255;  // each side keeps a share of its peak
  double count = 0, clipping[2][kShares + 1];
  for (int side : {0, 1}) {
    count += std::accumulate(counts_[side].begin(), counts_[side].end(), 0.);
    for (int share = 1; share <= kShares; ++share)
      clipping[side][share] = ClippingError(side, double{peaks_[side]} * share / kShares);
  }
  double least_error = INFINITY, best_step = 0, best_low = 0;
  for (int below = kShares; below > 0; --below) {
    for (int above = kShares; above > 0; --above) {
      const double low = double{peaks_[0]} * below / kShares,
                   step = (low + double{peaks_[1]} * above / kShares) / kLevels;
      const double error = count * step * step / 12 + clipping[0][below] + clipping[1][above];
      if (error < least_error) std::tie(least_error, best_step, best_low) = std::tuple(error, step, low);
    }
  }
  if (!std::isnormal(static_cast<float>(best_step))) return std::nullopt;
  return kernels::ByteGrid{static_cast<float>(best_step), static_cast<int>(std::lround(best_low / best_step)), kLevels};
}

}  // namespace torchrun
