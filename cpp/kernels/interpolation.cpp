#include "kernels/interpolation.h"

namespace torchrun::kernels {
namespace {

struct Neighbours {
  int64_t first, second;
  float share;  // of the second
};

Neighbours NeighboursOf(const Resizing<float>& axis, int64_t place) {
  const auto [below, beyond] = axis.SourceOf(place);
  return {below, std::min(below + (axis.outputs != axis.size), axis.size - 1), beyond};
}

}  // namespace

void InterpolateBilinearly(const Context& context, const Image& given, const Resizing<float>& down,
                           const Resizing<float>& across, float* output) {
  Floats transposed;
  const Image input = WithAdjacentChannels(context, given, transposed);
  const int64_t channels = input.channels, lines = input.images * down.outputs,
                own = RoundUp(input.width * channels, 16);
  const Array<Neighbours> columns(context, across.outputs);
  for (int64_t x = 0; x < across.outputs; ++x) columns[x] = NeighboursOf(across, x);
  const Grid grid(context.threads, {lines}, {1}, lines * across.outputs * channels * kWorkPerNumber);
  const Floats scratch(context, grid.workers(context) * own);
  const auto blend = context.vectors->blend;
  grid.Run(context, [&](Range own_lines, Range, int worker) {
    float* const between = scratch.data() + worker * own;  // two of the input's lines
    for (int64_t line = own_lines.begin; line < own_lines.end; ++line) {
      const int64_t image = line / down.outputs;
      const auto [above, below, share] = NeighboursOf(down, line % down.outputs);
      for (int64_t x = 0; x < input.width; ++x)
        blend(input.Pixel(image, above, x), input.Pixel(image, below, x), share, between + x * channels, channels);
      for (int64_t x = 0; x < across.outputs; ++x) {
        blend(between + columns[x].first * channels, between + columns[x].second * channels, columns[x].share,
              output + (line * across.outputs + x) * channels, channels);
      }
    }
  });
}

}  // namespace torchrun::kernels
