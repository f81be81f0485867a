// Flags: -march=armv8.2-a+sve
// NEON's vector kernels, but for the search for a range. It comes before every product in fp16 or int8, and with NEON
// it would cost a layer of few channels all that the narrower numbers save.
#include "kernels/isa/arm64/scalable.h"

namespace torchrun::kernels {

extern const VectorKernels kNeonVectors;

namespace {

Extremes FindScalableExtremes(const float* x, int64_t count) {
  // Two of each, which do not wait for each other.
  svfloat32_t least = svdup_f32(x[0]), other_least = least, greatest = least, other_greatest = least;
  ForEachScalable(count, [&](int64_t at, int vector, svbool_t lanes) TORCHRUN_LAMBDA {
    const svfloat32_t values = LoadLanes(lanes, x + at, vector);
    svfloat32_t &low = vector % 2 ? other_least : least, &high = vector % 2 ? other_greatest : greatest;
    low = svmin_m(lanes, low, values);
    high = svmax_m(lanes, high, values);
  });
  const svbool_t all = AllLanes();
  return {svminv(all, svmin_x(all, least, other_least)), svmaxv(all, svmax_x(all, greatest, other_greatest))};
}

}  // namespace

const VectorKernels* SveVectors() {
  static const VectorKernels vectors = [] {
    VectorKernels changed = kNeonVectors;
    changed.extremes = FindScalableExtremes;
    return changed;
  }();
  return &vectors;
}

}  // namespace torchrun::kernels
