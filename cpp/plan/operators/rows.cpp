#include "plan/operators/rows.h"

#include "plan/operators/copying.h"
#include "plan/operators/views.h"

namespace torchrun::plan::operators {

AxisSet AxesAt(const Op& op, size_t input, const Tensor& x) {
  AxisSet axes = 0;
  for (const int64_t axis : op.Integers(input)) axes |= 1 << WrappedAxis(axis, x.rank());
  return axes ? axes : ~0u;
}

Rows::Rows(const Op& op, const Held& x, AxisSet axes, Type type) : op_(op), sizes_(x.sizes), axes_(axes) {
  for (const bool is_along : {false, true}) {
    for (int axis = 0; axis < x.rank(); ++axis) {
      if ((axes >> axis & 1) != is_along) continue;
      order_.Append(axis);
      (is_along ? length_ : count_) *= x.sizes[axis];
    }
  }
  items_ = Contiguous(op, Permuted(x, order_), ComputingType(type));
}

Held Rows::NewReduced(Type type, bool keeps_axes) const {
  Axes sizes;
  for (int axis = 0; axis < sizes_.size(); ++axis) {
    const bool is_along = axes_ >> axis & 1;
    if (!is_along || keeps_axes) sizes.Append(is_along ? 1 : sizes_[axis]);
  }
  return op_.New(sizes, type);
}

Held Rows::NewRows(Type type, int64_t length) const {
  return op_.New(length == length_ ? items_.sizes : WithAnAxis(items_).sizes.With(-1, length), type);
}

Held Rows::Restored(const Held& rows) const {
  Axes back = order_;
  for (int place = 0; place < order_.size(); ++place) back[order_[place]] = place;
  return Contiguous(op_, Permuted(rows, back));
}

}  // namespace torchrun::plan::operators
