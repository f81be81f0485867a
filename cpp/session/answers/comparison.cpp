#include "session/answers/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.h"
#include "session/answers/scales.h"

namespace torchrun {
namespace {

struct SquaredNorms {
  double error = 0, size = 0;

  // Whatever takes the place of zeros is wholly wrong.
  double Ratio() const {
    const double ratio = size == 0 ? error > 0 : std::sqrt(error / size);
    return std::isnan(ratio) ? INFINITY : ratio;
  }
};

// The norm of a tensor's error over its own. A large row hides others from that, so it is at least the rows' mean.
class RelativeError {
 public:
  void Add(double error, double size) { row_.error += error * error, row_.size += size * size; }

  void EndRow() {
    if (row_.error > 0 || row_.size > 0) sum_of_rows_ += std::min(row_.Ratio(), 1.0), ++rows_;
    whole_.error += row_.error, whole_.size += row_.size;
    row_ = {};
  }

  double value() const { return std::max(whole_.Ratio(), rows_ ? sum_of_rows_ / rows_ : 0); }

 private:
  SquaredNorms whole_, row_;
  double sum_of_rows_ = 0;
  size_t rows_ = 0;
};

}  // namespace

Tolerance ToleranceOfExpect(std::optional<double> rtol, std::optional<double> atol) {
  return {rtol || atol ? 0 : kUsualShare, rtol.value_or(1e-4), atol.value_or(1e-5), rtol || atol ? INFINITY : 0.01};
}

bool IsWhole(const torchrun_value& tensor) { return !std::strchr("fc", DTypeOf(tensor.dtype).numpy_kind); }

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
    if (text(actual) != text(expected)) ++unequal_, relative_ = std::max(relative_, 1.0);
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
  const Scales scales(actual, expected);
  const double unit = scales.Of(0) ? scales.Of(0) : 1;  // in which float64's squares neither overflow nor vanish
  const double atol = std::min(tolerance_.atol, tolerance_.most_atol_share * unit);
  const size_t width = actual.count > 1 && count ? count / actual.shape[0] : count, unequal_before = unequal_;
  RelativeError relative;
  count_ += count;
  for (size_t start = 0; start < count; start += width) {
    for (size_t i = start; i < start + width; ++i) {
      const Number a = ElementOf(actual, i), e = ElementOf(expected, i);
      if (!IsFinite(a) || !IsFinite(e)) {
        const bool are_nan = a != a && e != e, differs = a != e && !are_nan;
        unequal_ += differs, non_finite_ += differs, nans_ += are_nan;
        continue;
      }
      const double error = SizeOf(a - e), size = SizeOf(e);
      max_abs_ = std::max(max_abs_, error);
      if (is_whole) {
        unequal_ +=
            are_long ? static_cast<int64_t*>(actual.data)[i] != static_cast<int64_t*>(expected.data)[i] : a != e;
        continue;
      }
      beyond_ += error > std::max(share * scales.Of(size), atol + tolerance_.rtol * size);
      if (error != 0 || scales.IsOrdinary(size)) relative.Add(error / unit, size / unit);
    }
    relative.EndRow();
  }
  if (count) relative_ = std::max({relative_, relative.value(), 1.0 * (unequal_ - unequal_before) / count});
}

std::string Comparison::Detail() const {
  if (!mismatch_.empty()) return mismatch_;
  if (has_only_nans()) return "both are all NaN, which shows nothing";
  return Format("%zu of %zu elements differ; the largest error is %.3g", unequal_ + beyond_, count_,
                non_finite_ ? INFINITY : max_abs_);
}

}  // namespace torchrun
