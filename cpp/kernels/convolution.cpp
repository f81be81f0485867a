#include "kernels/convolution.h"

#include <utility>

#include "kernels/operand.h"
#include "kernels/table.h"

namespace torchrun::kernels {

void Convolve(const Context& context, const Image& given, const Window& given_window, const Weights& weights,
              Out output, const Epilogue& epilogue, const Quantisation& quantisation) {
  Image input = given;
  Window window = given_window;
  const int64_t height = window.y.Outputs(input.height), width = window.x.Outputs(input.width);
  if (window.taps() == 1 && !window.is_padded()) {  // the pixels that a stride skips need no encoding
    input.height = height;
    input.y_stride *= std::exchange(window.y.stride, 1);
    input.width = width;
    input.x_stride *= std::exchange(window.x.stride, 1);
  }
  const Operand operand(context, input, window, weights, quantisation);
  if (!operand.is_in_range()) {
    const Floats filters = weights.Unpack(context), bias = weights.UnpackBias(context);
    const Image all = Image::Dense(filters.data(), weights.outputs(), window.y.taps, window.x.taps, weights.channels());
    const Weights exact(context, *Select(Operation::kGemm)->gemm, all, bias.data(), weights.panels().groups);
    return Convolve(context, input, window, exact, output, epilogue);
  }
  const int64_t group_bytes = weights.padded_channels() * weights.kernel().number_bytes;

  Rows rows{operand.data(), input.images * height * width, window.x.stride * operand.x_stride()};
  rows.y_stride = window.y.stride * operand.y_stride();
  rows.image_stride = operand.image_stride();
  if (height * width == 1) {
    rows.x_stride = rows.image_stride;
  } else if (rows.y_stride != width * rows.x_stride || rows.image_stride != height * rows.y_stride) {
    rows.width = width;
    rows.height = height;
  }
  rows.group_stride = group_bytes;
  rows.across_stride = window.x.dilation * operand.x_stride();
  rows.down_stride = window.y.dilation * operand.y_stride();
  // Often, a whole line of the filter lies side by side in the image.
  const bool is_adjacent = rows.across_stride == group_bytes;
  rows.runs_across = is_adjacent ? 1 : window.x.taps;
  rows.run_length = (is_adjacent ? window.x.taps : 1) * weights.padded_channels();
  rows.scales = operand.scales();
  rows.rows_per_scale = height * width;
  Multiply(context, {rows, weights.panels(), output, epilogue});
}

}  // namespace torchrun::kernels
