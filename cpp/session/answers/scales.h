// The scale of each magnitude in a tensor. It is the largest one, but huge values that stand far apart from the rest,
// such as masked logits, have a scale of their own, and so hide no error in the others.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/values.h"

namespace torchrun {

inline double SizeOf(Number number) { return number.imag() == 0 ? std::abs(number.real()) : std::abs(number); }
inline bool IsFinite(Number number) { return std::isfinite(number.real()) && std::isfinite(number.imag()); }

class Scales {
 public:
  // Of one shape.
  Scales(const torchrun_value& actual, const torchrun_value& expected) {
    const size_t count = ElementCount(expected);
    size_t remaining = 0;
    for (size_t i = 0; i < count; ++i) {
      const Number e = ElementOf(expected, i);
      if (!IsFinite(e) || e == 0.0) continue;
      Bin& bin = bins_[BinOf(SizeOf(e))];
      bin.largest = std::max(bin.largest, SizeOf(e));
      bin.has_errors |= ElementOf(actual, i) != e;
      ++bin.count, ++remaining;
    }
    // From the top, gather bins into a group until a gap ends it.
    Bin group;
    for (int index = std::size(bins_) - 1, lowest = 0; index >= 0; --index) {
      Bin& bin = bins_[index];
      if (bin.count) {
        group = {std::max(group.largest, bin.largest), group.count + bin.count, group.has_errors || bin.has_errors};
        lowest = index;
      }
      bin.largest = group.largest;
      // Where most values are huge, and computed, a small one is what is left when they cancel.
      const bool is_exceptional = !group.has_errors || 2 * group.count <= remaining;
      if (group.count && lowest - index == kGapPowers && lowest + kLeastPower >= kLeastHugePower && is_exceptional) {
        remaining -= group.count;
        group = {remaining ? 0. : 1.};  // beside nothing but huge values, a zero has the scale 1
      }
    }
  }

  double Of(double size) const { return bins_[size ? BinOf(size) : 0].largest; }
  bool IsOrdinary(double size) const { return Of(size) == Of(0); }

 private:
  // A value is huge from 2^8 on, and stands apart if five powers of two below it have no value.
  static constexpr int kLeastHugePower = 8, kGapPowers = 5;
  static constexpr int kLeastPower = -160, kMostPower = 130;  // beyond fp32's, all count as one

  struct Bin {
    double largest = 0;
    size_t count = 0;
    bool has_errors = false;
  };

  static int BinOf(double size) { return std::clamp(std::ilogb(size), kLeastPower, kMostPower) - kLeastPower; }

  Bin bins_[kMostPower - kLeastPower + 1];
};

}  // namespace torchrun
