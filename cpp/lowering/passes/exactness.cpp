#include "lowering/passes/exactness.h"

#include <cmath>

namespace torchrun {
namespace {

// Trained filters span more than this, even once they were rounded to bfloat16.
constexpr int kMostExactBits = 10;
constexpr int64_t kMostWeightsForEachZero = 16;

// Whether all are whole numbers, or small multiples of one power of two. Zeros alone stay exact in any rewrite.
bool AreRound(const float* first, const float* last) {
  const auto are_multiples_of = [&](float unit) {
    return std::all_of(first, last, [&](float weight) { return std::fmod(weight, unit) == 0; });
  };
  // Most filters are told by their first weight.
  const float* const nonzero = std::find_if(first, last, [](float weight) { return weight != 0; });
  if (nonzero == last || !std::isfinite(*nonzero)) return false;
  const auto unit_for = [](float weight) {
    return std::min(1.f, std::ldexp(1.f, std::ilogb(weight) - kMostExactBits));
  };
  if (std::fmod(*nonzero, unit_for(*nonzero)) != 0) return false;
  const auto is_smaller = [](float a, float b) { return std::abs(a) < std::abs(b); };
  return are_multiples_of(unit_for(*std::max_element(first, last, is_smaller)));
}

bool AreSparseOrNotFinite(const float* first, const float* last) {
  int64_t zeros = 0, finite = 0;
  for (const float* weight = first; weight != last; ++weight) {
    zeros += *weight == 0;
    finite += std::isfinite(*weight);
  }
  return finite < last - first || (zeros < last - first && zeros * kMostWeightsForEachZero > last - first);
}

bool AnyFilter(const at::Tensor& weight, bool (*test)(const float*, const float*)) {
  const at::Tensor dense = weight.to(at::kFloat).contiguous();
  const float* const data = dense.const_data_ptr<float>();
  for (int64_t at = 0, size = dense.numel() / dense.size(0); at < dense.numel(); at += size) {
    if (test(data + at, data + at + size)) return true;
  }
  return false;
}

}  // namespace

bool MayHaveExactSums(const at::Tensor& weight) { return AnyFilter(weight, AreRound); }

bool NeedsDirectSums(const at::Tensor& weight) {
  return MayHaveExactSums(weight) || AnyFilter(weight, AreSparseOrNotFinite);
}

}  // namespace torchrun
