#pragma once

#include "plan/operators/op.h"

namespace torchrun::plan::operators {

// Along this axis, the items at these int64 indices, of which there is one axis. Its layout is that of `x`.
Held Picked(const Op& op, const Held& x, int axis, const Held& indices);

// The same, for index_at(0) and so on.
template <typename IndexAt>
Held Picked(const Op& op, const Held& x, int axis, int64_t count, const IndexAt& index_at) {
  const Held indices = op.New({count}, Type::kInt64);
  for (int64_t place = 0; place < count; ++place) indices.items<int64_t>()[place] = index_at(place);
  return Picked(op, x, axis, indices);
}

}  // namespace torchrun::plan::operators
