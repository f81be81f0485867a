// Filters that are made by hand, binarised or mostly zero have exact sums in libtorch, and models test those with == or
// sign(). A rewrite that rounds the weights, or mixes pixels, would flip such tests. That cannot be left to the check
// on the first input, which may be blank, so it is decided from the weights.
#pragma once

#include "lowering/passes/match.h"

namespace torchrun {

// `weight` has a filter for each index of its first axis.
bool MayHaveExactSums(const at::Tensor& weight);
// The same, or a filter has so many zeros that it may meet only those, or a weight is not finite.
bool NeedsDirectSums(const at::Tensor& weight);

}  // namespace torchrun
