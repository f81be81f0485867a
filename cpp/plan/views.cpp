#include "plan/views.h"

namespace torchrun::plan {
namespace {

Tensor CopyAs(const kernels::Context& context, const Tensor& tensor, Tensor layout, kernels::Floats& room) {
  room = {context, tensor.count()};
  layout.data = room.data();
  MapTo(context, layout, tensor);
  return layout;
}

// Nothing unless they are evenly spaced.
std::optional<kernels::In> RowsInPlace(const Tensor& tensor) {
  int64_t row_stride = tensor.sizes[-1], rows = 1;
  bool is_even = tensor.sizes[-1] == 1 || tensor.strides[-1] == 1;
  for (int axis = tensor.rank() - 2; axis >= 0; rows *= tensor.sizes[axis--]) {
    if (rows == 1 && tensor.sizes[axis] > 1) row_stride = tensor.strides[axis];
    is_even &= tensor.sizes[axis] == 1 || tensor.strides[axis] == rows * row_stride;
  }
  return is_even ? std::optional(kernels::In{tensor.floats(), row_stride}) : std::nullopt;
}

}  // namespace

kernels::Image ImageOf(const Tensor& tensor) {
  const Axes &sizes = tensor.sizes, &strides = tensor.strides;
  const int64_t x_stride = sizes[-1] == 1 ? sizes[1] : strides[-1];
  const int64_t height = sizes.size() == 3 ? 1 : sizes[2], y_stride = height == 1 ? sizes[-1] * x_stride : strides[2];
  const int64_t image_stride = sizes[0] == 1 ? height * y_stride : strides[0];
  return {tensor.floats(), sizes[0], height,
          sizes[-1],       sizes[1], image_stride,
          y_stride,        x_stride, sizes[1] == 1 ? 1 : strides[1]};
}

void MapTo(const kernels::Context& context, const Tensor& output, const Tensor& x, const Tensor* factor,
           const Tensor* addend, const kernels::Activation& activation) {
  const Axes order = output.Order();
  kernels::Elementwise e;
  e.rank = output.rank();
  e.activation = activation;
  const auto spread = [&](const Tensor& operand, kernels::Spread& to) {
    to.data = operand.floats();
    for (int level = 0; level < e.rank; ++level) {
      const int axis = order[level] - e.rank;
      to.strides[level] = -axis <= operand.rank() && operand.sizes[axis] != 1 ? operand.strides[axis] : 0;
    }
  };
  for (int level = 0; level < e.rank; ++level) {
    e.sizes[level] = output.sizes[order[level]];
    e.output_strides[level] = output.strides[order[level]];
  }
  spread(x, e.input);
  if (factor) spread(*factor, e.factor);
  if (addend) spread(*addend, e.addend);
  Map(context, e, output.floats());
}

Tensor Contiguous(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room) {
  return tensor.IsContiguous() ? tensor : CopyAs(context, tensor, Tensor::Dense(tensor.sizes), room);
}

Tensor WithoutGaps(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room) {
  return tensor.HasNoGaps() ? tensor : CopyAs(context, tensor, tensor.DenseAlike(), room);
}

Tensor WithAdjacentLastAxis(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room) {
  return tensor.strides[-1] == 1 ? tensor : Contiguous(context, tensor, room);
}

kernels::In RowsOf(const kernels::Context& context, const Tensor& tensor, kernels::Floats& room) {
  if (const std::optional<kernels::In> rows = RowsInPlace(tensor)) return *rows;
  // The transpose of a matrix, as features come from a convolution's channels, has a faster copy.
  if (tensor.rank() == 3 && tensor.strides[1] == 1) return PixelsOf(context, tensor.Transposed(1, 2), room);
  return {Contiguous(context, tensor, room).floats(), tensor.sizes[-1]};
}

kernels::In PixelsOf(const kernels::Context& context, const Tensor& image, kernels::Floats& room) {
  const Tensor turned = image.rank() == 3 ? image.Transposed(1, 2) : image.Transposed(1, 2).Transposed(2, 3);
  if (const std::optional<kernels::In> rows = RowsInPlace(turned)) return *rows;
  room = {context, image.count()};
  CopyImage(context, ImageOf(image), {room.data(), image.sizes[1]});
  return {room.data(), image.sizes[1]};
}

}  // namespace torchrun::plan
