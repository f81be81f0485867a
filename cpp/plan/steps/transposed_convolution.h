// A transposed convolution without groups or dilation, and its activation.
//
// The outputs that share a remainder by the stride, a phase, make an ordinary convolution. All of those run as one,
// with more channels, which are then spread over the pixels.
#pragma once

#include <array>

#include "plan/steps/dense.h"

namespace torchrun::plan {

// From filters with the layer's own taps to those of all its phases.
FilterSource SplitIntoPhases(FilterSource source, const kernels::Window& window);

// The window is that of the convolution which this one undoes. `extra` is PyTorch's output_padding, down and across.
KindPtr TransposedConvolution(const DenseLayer& layer, std::array<int64_t, 2> extra,
                              std::shared_ptr<const PackedWeights> phases);

}  // namespace torchrun::plan
