#include "common/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/text.h"

namespace torchrun {
namespace {

// A value is huge from 2^8 on, and stands apart if five powers of two below it have no value.
constexpr int kLeastHugePower = 8, kGapPowers = 5;
constexpr int kLeastPower = -160, kMostPower = 130;  // beyond fp32's, all count as one

double SizeOf(Number number) { return number.imag() == 0 ? std::abs(number.real()) : std::abs(number); }
bool IsFinite(Number number) { return std::isfinite(number.real()) && std::isfinite(number.imag()); }
int BinOf(double size) { return std::clamp(std::ilogb(size), kLeastPower, kMostPower) - kLeastPower; }

// The scale of each magnitude in a tensor.
class Scales {
 public:
  Scales(const torchrun_value& actual, const torchrun_value& expected, size_t count) {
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
  struct Bin {
    double largest = 0;
    size_t count = 0;
    bool has_errors = false;
  };

  Bin bins_[kMostPower - kLeastPower + 1];
};

bool IsWhole(const torchrun_value& tensor) { return !std::strchr("fc", DTypeOf(tensor.dtype).numpy_kind); }

}  // namespace

void Comparison::Add(const torchrun_value* actual, int64_t count, const torchrun_value* expected,
                     int64_t expected_count) {
  if (count != expected_count) mismatch_ = Format("has %lld parts, not %lld", 1LL * count, 1LL * expected_count);
  for (int64_t i = 0; count == expected_count && i < count; ++i) Add(actual[i], expected[i]);
}

void Comparison::Add(const torchrun_value& actual, const torchrun_value& expected) {
  const auto a = AsTensor(actual), e = AsTensor(expected);
  if (a && e) return AddTensor(*a, *e);
  if (actual.kind != expected.kind || (actual.kind != TORCHRUN_STRING && actual.count != expected.count)) {
    mismatch_ = "has parts of other kinds or lengths";
  } else if (actual.kind == TORCHRUN_STRING) {
    const auto text = [](const torchrun_value& value) {
      return std::string_view(static_cast<char*>(value.data), value.count);
    };
    ++count_;
    unequal_ += text(actual) != text(expected);
  }
}

void Comparison::AddTensor(const torchrun_value& actual, const torchrun_value& expected) {
  if (ShapeOf(actual) != ShapeOf(expected)) {
    mismatch_ = "has shape " + ShapeText(ShapeOf(actual)) + ", not " + ShapeText(ShapeOf(expected));
    return;
  }
  const size_t count = ElementCount(actual);
  const bool is_whole = IsWhole(actual), are_long = actual.dtype == TORCHRUN_INT64 && expected.dtype == TORCHRUN_INT64;
  // fp16 cannot meet fp32's tolerance.
  const double share =
      tolerance_.share && actual.dtype == TORCHRUN_FLOAT16 ? std::max(tolerance_.share, 0x1p-8) : tolerance_.share;
  const Scales scales(actual, expected, count);
  count_ += count;
  for (size_t i = 0; i < count; ++i) {
    const Number a = ElementOf(actual, i), e = ElementOf(expected, i);
    if (!IsFinite(a) || !IsFinite(e)) {
      const bool differs = a != e && !(a != a && e != e);
      unequal_ += differs, non_finite_ += differs;
      continue;
    }
    const double error = SizeOf(a - e), size = SizeOf(e);
    max_abs_ = std::max(max_abs_, error);
    if (is_whole) {
      unequal_ += are_long ? static_cast<int64_t*>(actual.data)[i] != static_cast<int64_t*>(expected.data)[i] : a != e;
      continue;
    }
    beyond_ += error > std::max(share * scales.Of(size), tolerance_.atol + tolerance_.rtol * size);
    if (error == 0 && !scales.IsOrdinary(size)) continue;
    squared_error_ += error * error;
    squared_size_ += size * size;
    squared_actual_ += std::norm(a);
  }
}

double Comparison::relative() const { return std::sqrt(squared_error_ / std::max(squared_size_, 1e-300)); }

double Comparison::cosine() const {
  if (!mismatch_.empty() || non_finite_) return 0;
  const double equal = 1 - static_cast<double>(unequal_) / std::max<size_t>({count_, unequal_, 1});
  const double lengths = std::sqrt(squared_actual_) * std::sqrt(squared_size_);
  if (squared_error_ == 0 || lengths == 0) return squared_error_ == 0 ? equal : 0;
  return equal * std::clamp((squared_actual_ + squared_size_ - squared_error_) / (2 * lengths), -1.0, 1.0);
}

std::string Comparison::Detail() const {
  if (!mismatch_.empty()) return mismatch_;
  return Format("%zu of %zu elements differ; the largest error is %.3g", unequal_ + beyond_, count_,
                non_finite_ ? INFINITY : max_abs_);
}

}  // namespace torchrun
