// Each 6x6 patch is transformed, multiplied point by point with the transformed filters, which over
// the channels is 36 GEMMs, and transformed back into 4x4 outputs.
//
// The transforms mix a patch's pixels, so a NaN, or the rounding error of a huge value, would reach outputs whose
// window does not hold it. Such a patch is computed again, directly.
#include "kernels/winograd.h"

#include <cmath>
#include <cstring>

namespace torchrun::kernels {
namespace {

constexpr int64_t kPoints = Winograd::kPatchPoints, kChannelUnit = Winograd::kChannelMultiple;
// Where the weights fit in L2, each task takes a few patches through all three stages. Otherwise threads share
// each stage.
constexpr int64_t kMostWeightsForOwnPatches = 36 * 80 * 128, kOwnPatches = 12, kBytesForOwnPatches = 256 << 10;
constexpr int64_t kBytesForSharedPatches = 4 << 20, kLeastSharedPatches = 48;

// The most that a patch's sum of squares may be, over that of the faintest window. It bounds the error of each output
// near 1e-5 of its own terms.
constexpr float kMostEnergyRatio = 2048;
// Below it, the squares of a window may have underflowed, and say nothing.
constexpr float kLeastEnergy = 1e-30f;

using Filters = float __attribute__((vector_size(16)));

void TransformFilters(const Filters* g, int from, Filters* u, int to) {
  const Filters a = g[0], b = g[from], c = g[2 * from];
  u[0] = a * 0.25f;
  u[to] = (a + c + b) * (-1.f / 6);
  u[2 * to] = (a + c - b) * (-1.f / 6);
  u[3 * to] = (a + 4 * c + 2 * b) * (1.f / 24);
  u[4 * to] = (a + 4 * c - 2 * b) * (1.f / 24);
  u[5 * to] = c;
}

class Patches {
 public:
  Patches(const Image& input, const Window& window, const Panels& points, const Panels& direct, Out output,
          const Epilogue& epilogue, const std::vector<float>& zeros)
      : input_(input),
        window_(window),
        points_(points),
        direct_(direct),
        output_(output),
        epilogue_(epilogue),
        height_(window.y.Outputs(input.height)),
        width_(window.x.Outputs(input.width)),
        down_(DivideUp(height_, 4)),
        across_(DivideUp(width_, 4)),
        zeros_(zeros) {}

  int64_t count() const { return input_.images * down_ * across_; }
  int64_t ScratchFor(int64_t count) const {
    return kPoints * (PointStride(count, input_.channels) + PointStride(count, points_.columns)) +
           RoundUp(count * parts() * sizeof(PatchEnergy) / sizeof(float), kChannelUnit);
  }

  void Run(const Context& context, Range patches, float* scratch) const {
    const int64_t count = Size(patches), channels = input_.channels, filters = points_.columns;
    const Out inputs{scratch, PointStride(count, channels)};
    const Out outputs{scratch + kPoints * inputs.stride, PointStride(count, filters)};
    // Threads may share a patch's channels, so each part has a place.
    auto* const energies = reinterpret_cast<PatchEnergy*>(outputs.data + kPoints * outputs.stride);
    bool is_split = false;
    ForEachPatch(context, patches, channels, [&](int64_t i, const Place& place, Range own) {
      PatchEnergy* const first = energies + i * parts() + own.begin / kChannelUnit;
      *first = Gather(context, place, own, At(inputs, 0, i * channels + own.begin));
      if (Size(own) < channels) std::fill_n(first + 1, Size(own) / kChannelUnit - 1, PatchEnergy{});
      if (i == 0 && own.begin == 0) is_split = Size(own) < channels;
    });
    Gemm gemm{Rows::Of({inputs.data, channels}, count), points_, {outputs.data, filters}};
    gemm.left.group_stride = inputs.stride * sizeof(float);
    gemm.output_group_stride = outputs.stride;
    Multiply(context, gemm);
    ForEachPatch(context, patches, filters, [&](int64_t i, const Place& place, Range own) {
      Scatter(context, place, own, AsInput(At(outputs, 0, i * filters + own.begin)));
    });
    const auto is_uneven = [&](int64_t i) {
      return IsUneven(patches.begin + i, energies + i * parts(), is_split ? parts() : 1);
    };
    int64_t uneven = 0;
    for (int64_t i = 0; i < count; ++i) uneven += is_uneven(i);
    if (!uneven) return;
    ForEachBlock(context, {count}, {1}, uneven * 16 * direct_.depth * filters, [&](Range own, Range) {
      for (int64_t i = own.begin; i < own.end; ++i) {
        if (is_uneven(i))
          ConvolveDirectly(context.OnOneThread(), PlaceOf(patches.begin + i), scratch + i * kPoints * channels);
      }
    });
  }

 private:
  struct Place {
    int64_t image, y, x;
  };

  int64_t parts() const { return input_.channels / kChannelUnit; }

  Place PlaceOf(int64_t patch) const {
    const int64_t line = patch / across_;
    return {line / down_, line % down_ * 4, patch % across_ * 4};
  }

  bool IsUneven(int64_t patch, const PatchEnergy* parts, int64_t count) const {
    PatchEnergy sum = parts[0];
    for (int64_t part = 1; part < count; ++part) {
      sum.all += parts[part].all;
      for (int i = 0; i < 4; ++i) sum.central[i] += parts[part].central[i];
    }
    if (sum.all < kLeastEnergy) return !IsBlank(PlaceOf(patch));
    return !std::isfinite(sum.all) || sum.all / kMostEnergyRatio > *std::min_element(sum.central, sum.central + 4);
  }

  bool IsBlank(const Place& place) const {
    const float* pixels[kPoints + 4];
    FindPixels(place, {0, input_.channels}, pixels);
    return std::all_of(pixels, pixels + kPoints, [&](const float* pixel) {
      return std::memcmp(pixel, zeros_.data(), input_.channels * sizeof(float)) == 0;
    });
  }

  // The extra line keeps the 36 points from sharing a set of the cache.
  static int64_t PointStride(int64_t count, int64_t channels) { return (count * channels) | kChannelUnit; }

  template <typename Work>
  void ForEachPatch(const Context& context, Range patches, int64_t channels, const Work& work) const {
    const int64_t count = Size(patches);
    ForEachBlock(context, {count, 1, INT64_MAX, channels}, {channels, kChannelUnit},
                 count * channels * kPoints * kWorkPerNumber, [&](Range own, Range own_channels) {
                   Place place = PlaceOf(patches.begin + own.begin);
                   for (int64_t i = own.begin; i < own.end; ++i) {
                     work(i, place, own_channels);
                     if ((place.x += 4) >= width_) {
                       place.x = 0;
                       place.y += 4;
                     }
                     if (place.y >= height_) {
                       place.y = 0;
                       ++place.image;
                     }
                   }
                 });
  }

  // As InputPatch has them.
  void FindPixels(const Place& place, Range channels, const float** pixels) const {
    const int64_t top = place.y - window_.y.before, left = place.x - window_.x.before;
    const int64_t first = std::max<int64_t>(0, -left), end = input_.width - left;
    for (int64_t i = 0; i < 6; ++i) {
      const bool has_line = top + i >= 0 && top + i < input_.height;
      const int64_t line = place.image * input_.image_stride + (top + i) * input_.y_stride + channels.begin;
#pragma GCC unroll 6
      for (int64_t j = 0; j < 6; ++j) {
        const bool is_inside = has_line & (j >= first) & (j < end);
        pixels[6 * i + j] = is_inside ? input_.data + (line + (left + j) * input_.x_stride) : zeros_.data();
      }
    }
    for (int i = 0; i < 4; ++i) {
      const int64_t y = std::clamp<int64_t>(top + 2 + i / 2, 0, input_.height - 1);
      const int64_t x = std::clamp<int64_t>(left + 2 + i % 2, 0, input_.width - 1);
      pixels[kPoints + i] = input_.Pixel(place.image, y, x) + channels.begin;
    }
  }

  PatchEnergy Gather(const Context& context, const Place& place, Range channels, Out points) const {
    const float* pixels[kPoints + 4];
    FindPixels(place, channels, pixels);
    return context.vectors->transform_input({pixels, Size(channels), points});
  }

  // `copy` has room for the patch's pixels.
  void ConvolveDirectly(const Context& context, const Place& place, float* copy) const {
    const int64_t channels = input_.channels;
    const float* pixels[kPoints + 4];
    FindPixels(place, {0, channels}, pixels);
    for (int i = 0; i < kPoints; ++i) std::copy_n(pixels[i], channels, copy + i * channels);
    for (int64_t y = 0; y < std::min<int64_t>(4, height_ - place.y); ++y) {
      const int64_t pixel = (place.image * height_ + place.y + y) * width_ + place.x;
      Rows rows = Rows::Of({copy + 6 * y * channels, channels}, std::min<int64_t>(4, width_ - place.x));
      rows.run_length = 3 * channels;
      rows.down_stride = 6 * rows.x_stride;
      Epilogue epilogue = epilogue_;
      epilogue.residual = At(epilogue.residual, pixel, 0);
      Multiply(context, {rows, direct_, At(output_, pixel, 0), epilogue});
    }
  }

  void Scatter(const Context& context, const Place& place, Range filters, In points) const {
    const int64_t pixel = (place.image * height_ + place.y) * width_ + place.x;
    const int64_t lines = std::min<int64_t>(4, height_ - place.y), pixels = std::min<int64_t>(4, width_ - place.x);
    const Out output = At(output_, pixel, filters.begin);
    context.vectors->transform_output({points, Size(filters), lines, pixels, direct_.bias + filters.begin,
                                       epilogue_.adds_early() ? At(epilogue_.residual, pixel, filters.begin) : In{},
                                       output, width_, epilogue_.clamps(), epilogue_.activation.low,
                                       epilogue_.activation.high});
    for (int64_t y = 0; y < lines; ++y)
      Finish(context, epilogue_, At(output, y * width_, 0), pixel + y * width_, filters.begin, pixels, Size(filters));
  }

  const Image& input_;
  const Window& window_;
  const Panels& points_;
  const Panels& direct_;
  const Out output_;
  const Epilogue& epilogue_;
  const int64_t height_, width_, down_, across_;  // of the output, in pixels and in patches
  const std::vector<float>& zeros_;
};

}  // namespace

Winograd::Winograd(const Context& context, const Weights& direct)
    : direct_(direct.panels()),
      points_(Panels::Of(direct.kernel(), kPoints, direct.inputs(), direct.outputs())),
      memory_(context.allocate(points_.bytes())),
      zeros_(direct.inputs()) {
  points_.data = static_cast<char*>(memory_.get());
  const int64_t channels = points_.depth, width = direct.kernel().panel_columns;
  const int64_t point_bytes = points_.At(1, 0, 0) - points_.data;
  ForEachBlock(context, {points_.columns, width, width}, {channels}, points_.bytes() * 4, [&](Range panel, Range own) {
    const char* const from = direct.panels().At(0, panel.begin, own.begin);
    char* const to = points_.At(0, panel.begin, own.begin);
    const int64_t row_bytes = Size(panel) * sizeof(float);
    // A whole line of each point at a time: the 36 are far apart, and share a set of the cache.
    constexpr int kLine = kChannelUnit * sizeof(float) / sizeof(Filters);
    for (int64_t at = 0; at < Size(own) * row_bytes; at += kLine * sizeof(Filters)) {
      Filters points[kPoints][kLine];
      for (int part = 0; part < kLine; ++part) {
        Filters taps[9], half[18];
        for (int tap = 0; tap < 9; ++tap)
          std::memcpy(&taps[tap], from + tap * channels * row_bytes + at + part * sizeof(Filters), sizeof(Filters));
        for (int x = 0; x < 3; ++x) TransformFilters(taps + x, 3, half + x, 3);
        for (int y = 0; y < 6; ++y) TransformFilters(half + 3 * y, 1, &points[0][0] + 6 * y * kLine + part, kLine);
      }
      for (int point = 0; point < kPoints; ++point)
        std::memcpy(to + point * point_bytes + at, points[point], sizeof points[0]);
    }
  });
}

void Winograd::Convolve(const Context& context, const Image& given, const Window& window, Out output,
                        const Epilogue& epilogue) const {
  Floats transposed;
  const Image input = WithAdjacentChannels(context, given, transposed);
  const Patches patches(input, window, points_, direct_, output, epilogue, zeros_);
  const int64_t count = patches.count(), weights = kPoints * points_.depth * points_.columns;
  const int64_t patch_bytes = patches.ScratchFor(1) * sizeof(float);
  if (weights <= kMostWeightsForOwnPatches && count >= 2 * kOwnPatches * context.threads) {
    const Axis axis{count, kOwnPatches, std::max(2 * kOwnPatches, kBytesForOwnPatches / patch_bytes)};
    const Grid grid(context.threads, axis, {1}, count * weights);
    const int64_t own = patches.ScratchFor(grid.longest_outer());
    const Floats scratch(context, grid.workers(context) * own);
    return grid.Run(context, [&](Range range, Range, int worker) {
      patches.Run(context.OnOneThread(), range, scratch.data() + worker * own);
    });
  }
  const int64_t most = std::max(kLeastSharedPatches, kBytesForSharedPatches / patch_bytes);
  const int64_t batch = DivideUp(count, DivideUp(count, most));
  const Floats scratch(context, patches.ScratchFor(batch));
  for (int64_t first = 0; first < count; first += batch)
    patches.Run(context, {first, std::min(count, first + batch)}, scratch.data());
}

}  // namespace torchrun::kernels
