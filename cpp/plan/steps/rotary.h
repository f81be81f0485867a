// Rotary positions: x * cosines + cat(-x[..., half:], x[..., :half]) * sines. Its inputs are those three tensors.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// `axis` is the one that the model slices, which must be the last.
KindPtr Rotary(int64_t half, int64_t axis);

}  // namespace torchrun::plan
