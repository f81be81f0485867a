// Views that other general steps are made of. Axes count from 0, and must be the tensor's.
#pragma once

#include "plan/operators/op.h"

namespace torchrun::plan::operators {

Held Narrowed(Held x, int axis, int64_t start, int64_t length, int64_t step = 1);
// The index may count from the end.
Held Selected(const Held& x, int axis, int64_t index);
// As Python's x[start:end:step], of three inputs from `first` on, any of which may be None.
Held Sliced(const Op& op, const Held& x, int axis, size_t first);
Held Unsqueezed(Held x, int axis);
// The result's axis i is order[i].
Held Permuted(const Held& x, const Axes& order);
Held MovedAxis(const Held& x, int from, int to);
Held Expanded(const Held& x, const Axes& sizes);
// A copy where no view has these sizes. One of them may be -1.
Held Reshaped(const Op& op, const Held& x, Axes sizes);
inline Held WithAnAxis(const Held& x) { return x.rank() ? x : Unsqueezed(x, 0); }

// Of a sequence of this length: where Python's slice starts, and how many items it has. The step is above 0.
std::pair<int64_t, int64_t> SliceOf(int64_t length, int64_t start, int64_t end, int64_t step);

}  // namespace torchrun::plan::operators
