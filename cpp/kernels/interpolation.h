// Linear interpolation between pixels.
#pragma once

#include <cmath>

#include "kernels/image.h"

namespace torchrun::kernels {

// Where an axis's outputs come from, in PyTorch's own arithmetic, since a last digit decides between two pixels.
template <typename Number>
struct Resizing {
  // A `factor` of 0 was not given.
  Resizing(int64_t size, int64_t outputs, double factor, bool aligns)
      : size(size),
        outputs(outputs),
        aligns(aligns),
        step(aligns       ? (outputs > 1 ? Number(size - 1) / (outputs - 1) : 0)
             : factor > 0 ? Number(1 / factor)
                          : Number(size) / outputs) {}

  struct Source {
    int64_t below;
    Number beyond;  // from 0 to 1
  };

  // Unless it `may_precede` the first pixel, as a cubic's does, it stops there.
  Source SourceOf(int64_t place, bool may_precede = false) const {
    Number source = aligns ? step * place : step * (place + Number(0.5)) - Number(0.5);
    if (!may_precede) source = std::max<Number>(source, 0);
    const int64_t below = std::min<int64_t>(std::floor(source), size - 1);
    return {below, std::clamp<Number>(source - below, 0, 1)};
  }

  int64_t size, outputs;
  bool aligns;
  Number step;
};

// The output is dense and channels-last.
void InterpolateBilinearly(const Context& context, const Image& input, const Resizing<float>& down,
                           const Resizing<float>& across, float* output);

}  // namespace torchrun::kernels
