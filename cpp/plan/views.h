// Tensors as the kernels read them. Each takes floats in any layout, and puts a copy in `room` if it needs one.
#pragma once

#include "plan/tensor.h"

namespace torchrun::plan {

// Of [batch][channel][height][width], or [batch][channel][width].
kernels::Image ImageOf(const Tensor& tensor);

// output = activation(x * factor + addend). The operands broadcast to the output's sizes, and the last two may be null.
void MapTo(const kernels::Context& context, const Tensor& output, const Tensor& x, const Tensor* factor = nullptr,
           const Tensor* addend = nullptr, const kernels::Activation& activation = {});

Tensor Contiguous(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room);
Tensor WithoutGaps(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room);
Tensor WithAdjacentLastAxis(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room);
// The rows along the last axis.
kernels::In RowsOf(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room);
// A row for each pixel of an image.
kernels::In PixelsOf(const kernels::Context& context, const Tensor& image, kernels::Floats& room);

// Calls visit(offset) for each item, in the order of a contiguous copy.
template <typename Visit>
void ForEachOffset(const Tensor& tensor, const Visit& visit, int axis = 0, int64_t offset = 0) {
  if (axis == tensor.rank()) return visit(offset);
  for (int64_t index = 0; index < tensor.sizes[axis]; ++index, offset += tensor.strides[axis])
    axis + 1 == tensor.rank() ? visit(offset) : ForEachOffset(tensor, visit, axis + 1, offset);
}

}  // namespace torchrun::plan
