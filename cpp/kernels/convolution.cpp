#include "kernels/convolution.h"

#include <utility>

#include "kernels/narrow_gemm.h"
#include "kernels/operand.h"
#include "kernels/table.h"

namespace torchrun::kernels {
namespace {

// Of the images, or the rows of a linear layer, that share a scale.
constexpr float kMostPeakRatio = 32;

// The pixels that a stride skips need no encoding.
void DropSkippedPixels(Image& input, Window& window) {
  if (window.taps() > 1 || window.is_padded()) return;
  input.height = window.y.Outputs(input.height);
  input.width = window.x.Outputs(input.width);
  input.y_stride *= std::exchange(window.y.stride, 1);
  input.x_stride *= std::exchange(window.x.stride, 1);
}

Rows WindowsOf(const Operand& operand, const Image& input, const Window& window, const Weights& weights) {
  const int64_t height = window.y.Outputs(input.height), width = window.x.Outputs(input.width);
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
  rows.rows_per_scale = operand.has_one_scale() ? rows.count : height * width;
  if (input.images == 1 && weights.kernel().scaling != Scaling::kAffine) {
    const Span& down = window.y;
    const int64_t line_depth = window.x.taps * weights.padded_channels();
    if (down.before) rows.top = {width, line_depth};
    if ((height - 1) * down.stride + down.reach() > down.before + input.height)
      rows.bottom = {(height - 1) * width, (down.taps - 1) * line_depth};
  }
  return rows;
}

}  // namespace

void Convolve(const Context& context, const Image& given, const Window& given_window, const Weights& weights,
              Out output, const Epilogue& epilogue, const Quantisation& quantisation) {
  Image input = given;
  Window window = given_window;
  DropSkippedPixels(input, window);
  const Operand operand(context, input, window, weights, quantisation);
  if (!operand.is_in_range())
    return Convolve(context, input, window, weights.Repacked(context, *Select(Operation::kGemm)->gemm), output,
                    epilogue);
  Multiply(context, {WindowsOf(operand, input, window, weights), weights.panels(), output, epilogue});
}

bool ConvolveToNarrow(const Context& context, const Image& given, const Window& given_window, const Weights& weights,
                      const Gain& gain, const Narrow* residual, Narrow& output, const Epilogue& epilogue,
                      const Quantisation& quantisation) {
  Image input = given;
  Window window = given_window;
  DropSkippedPixels(input, window);
  const Operand operand(context, input, window, weights,
                        output.is_bytes() ? quantisation : Quantisation{Quantisation::kShared});
  if (!operand.is_in_range() || operand.peak() > kMostPeakRatio * operand.least_peak()) return false;
  const Rows rows = WindowsOf(operand, input, window, weights);
  std::optional<float> residual_peak = residual ? residual->peak : 0;
  if (!residual && epilogue.residual.data)
    residual_peak = PeakOf(context, epilogue.residual, rows.count, weights.outputs());
  if (!residual_peak || !output.MakeRoomFor(gain.Bound(operand.peak(), *residual_peak, epilogue.activation)))
    return false;
  MultiplyToNarrow(context, {rows, weights.panels(), {}, epilogue}, residual, output);
  return output.HasKeptDigits();
}

}  // namespace torchrun::kernels
