// Which keys a mask lets attention see, so that the rest of a cache is never read.
#pragma once

#include "plan/tensor.h"

namespace torchrun::plan {

// From the first key that any query sees to the last. `ends` gets the end of each query's own, counted from that first
// key. Nothing if a query sees none, as its answer then depends on them all. `mask` has the scores' sizes.
std::optional<kernels::Range> VisibleKeys(const Tensor& mask, const kernels::SoftmaxRow& meaning, int64_t* ends);

}  // namespace torchrun::plan
