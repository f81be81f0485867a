#include <ATen/ops/constant_pad_nd.h>

#include "lowering/layers/dense.h"
#include "lowering/layers/tensors.h"

namespace torchrun {

// The outputs that share a remainder by the stride make an ordinary convolution. All of those run as one, with more
// channels, which are then spread over the pixels.
Layer TransposedLayer(const DenseSpec& spec, const kernels::Kernel& kernel, int64_t extra_y, int64_t extra_x) {
  const kernels::Span y = spec.window.y, x = spec.window.x;
  const int64_t down = kernels::DivideUp(y.taps, y.stride), across = kernels::DivideUp(x.taps, x.stride);
  const int64_t inputs = spec.filters.weight.size(0), outputs = spec.filters.weight.size(1);
  DenseSpec wide = spec;
  wide.filters.weight =
      at::constant_pad_nd(spec.filters.weight, {0, across * x.stride - x.taps, 0, down * y.stride - y.taps})
          .reshape({inputs, outputs, down, y.stride, across, x.stride})
          .flip({2, 4})
          .permute({3, 5, 1, 0, 2, 4})
          .reshape({-1, inputs, down, across});
  if (spec.filters.bias.defined()) wide.filters.bias = spec.filters.bias.repeat({y.stride * x.stride});
  const auto span = [](const kernels::Span& s, int64_t taps, int64_t extra) {
    return kernels::Span{taps, 1, 1, taps - 1,
                         kernels::DivideUp(std::max<int64_t>(0, s.taps + extra - s.before - s.stride), s.stride)};
  };
  wide.window = {span(y, down, extra_y), span(x, across, extra_x)};
  return [=, rank = spec.rank, convolve = PackedLayer(wide, kernel)](Call& call) {
    const at::Tensor* input = call.Floats(0);
    if (!input || input->dim() != rank) return false;
    const auto size = [](const kernels::Span& s, int64_t count, int64_t extra) {
      return (count - 1) * s.stride - 2 * s.before + s.taps + extra;
    };
    const int64_t height = size(y, rank == 4 ? input->size(2) : 1, extra_y), width = size(x, input->size(-1), extra_x);
    // The filters were padded with zeros, which would spread a NaN or an infinity.
    if ((y.taps % y.stride || x.taps % x.stride) && !std::isfinite(input->sum().item<float>())) return false;
    if (height < 1 || width < 1 || !convolve(call)) return false;
    const kernels::Image all = ImageOf(call.outputs[0]);
    const at::Tensor output = NewImage(rank, all.images, outputs, height, width);
    kernels::ForEachBlock(
        call.context, {all.images * height, 1, INT64_MAX, width}, {width}, output.numel() * kernels::kWorkPerNumber,
        [&, to = DataOf(output)](kernels::Range lines, kernels::Range pixels) {
          for (int64_t line = lines.begin; line < lines.end; ++line) {
            const int64_t row = line % height + y.before;
            for (int64_t first = pixels.begin; first < std::min(pixels.end, pixels.begin + x.stride); ++first) {
              const int64_t column = first + x.before, part = row % y.stride * x.stride + column % x.stride;
              call.context.vectors->activate(
                  {all.Pixel(line / height, row / y.stride, column / x.stride) + part * outputs, all.x_stride},
                  {to + (line * width + first) * outputs, x.stride * outputs},
                  kernels::DivideUp(pixels.end - first, x.stride), outputs, {});
            }
          }
        });
    call.outputs = {output};
    return true;
  };
}

}  // namespace torchrun
