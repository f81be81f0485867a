// Each 6x6 patch is transformed, multiplied point by point with the transformed filters, which over
// the channels is 36 GEMMs, and transformed back into 4x4 outputs. The smaller method has 4x4, 16 and 2x2.
//
// The transforms mix a patch's pixels, so a NaN, or the rounding error of a huge value, would reach outputs whose
// window does not hold it. Such a patch is computed again, directly.
#include "kernels/winograd.h"

#include <cmath>
#include <cstring>

#include "kernels/operand.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kChannelUnit = WinogradRule::kChannelMultiple;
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

template <int kSide>
void TransformLine(const Filters* g, int from, Filters* u, int to) {
  const Filters a = g[0], b = g[from], c = g[2 * from];
  if constexpr (kSide == 2) {
    u[0] = a;
    u[to] = (a + c + b) * 0.5f;
    u[2 * to] = (a + c - b) * 0.5f;
  } else {
    u[0] = a * 0.25f;
    u[to] = (a + c + b) * (-1.f / 6);
    u[2 * to] = (a + c - b) * (-1.f / 6);
    u[3 * to] = (a + 4 * c + 2 * b) * (1.f / 24);
    u[4 * to] = (a + 4 * c - 2 * b) * (1.f / 24);
  }
  u[(kSide + 1) * to] = c;
}

// Of kChannelUnit adjacent weights. A whole line of each point at a time: the points are far apart, and share a set of
// the cache. Strides are in bytes.
template <int kSide>
void TransformFilters(const char* from, int64_t tap_stride, char* to, int64_t point_stride) {
  constexpr int n = kSide + 2, kLine = kChannelUnit * sizeof(float) / sizeof(Filters);
  Filters points[n * n][kLine];
  for (int part = 0; part < kLine; ++part) {
    Filters taps[9], half[3 * n];
    for (int tap = 0; tap < 9; ++tap)
      std::memcpy(&taps[tap], from + tap * tap_stride + part * sizeof(Filters), sizeof(Filters));
    for (int x = 0; x < 3; ++x) TransformLine<kSide>(taps + x, 3, half + x, 3);
    for (int y = 0; y < n; ++y) TransformLine<kSide>(half + 3 * y, 1, &points[0][0] + n * y * kLine + part, kLine);
  }
  for (int point = 0; point < n * n; ++point) std::memcpy(to + point * point_stride, points[point], sizeof points[0]);
}

template <int kSide>
class Patches {
 public:
  static constexpr int64_t kReach = kSide + 2, kPoints = kReach * kReach;

  // `of_images` is for narrow points.
  Patches(const Image& input, const Window& window, const Panels& points, const Panels& direct, Out output,
          const Epilogue& epilogue, const std::vector<float>& zeros, const Extremes* of_images)
      : input_(input),
        window_(window),
        points_(points),
        direct_(direct),
        output_(output),
        epilogue_(epilogue),
        height_(window.y.Outputs(input.height)),
        width_(window.x.Outputs(input.width)),
        down_(DivideUp(height_, kSide)),
        across_(DivideUp(width_, kSide)),
        zeros_(zeros),
        of_images_(of_images) {}

  int64_t count() const { return input_.images * down_ * across_; }
  int64_t ScratchFor(int64_t count) const {
    return kPoints * (PointStride(count, input_.channels) + PointStride(count, points_.columns)) +
           RoundUp(count * parts() * sizeof(PatchEnergy) / sizeof(float), kChannelUnit) +
           (of_images_ ? RoundUp(kPoints * count * input_.channels / 2 + 2 * count, kChannelUnit) : 0);
  }

  void Run(const Context& context, Range patches, float* scratch) const {
    const int64_t count = Size(patches), channels = input_.channels, filters = points_.columns;
    const Out inputs{scratch, PointStride(count, channels)};
    const Out outputs{scratch + kPoints * inputs.stride, PointStride(count, filters)};
    // Threads may share a patch's channels, so each part has a place.
    auto* const energies = reinterpret_cast<PatchEnergy*>(outputs.data + kPoints * outputs.stride);
    auto* const halves = reinterpret_cast<uint16_t*>(energies + count * parts());
    Scale* const scales = of_images_ ? reinterpret_cast<Scale*>(halves + kPoints * count * channels) : nullptr;
    bool is_split = false;
    ForEachPatch(context, patches, channels, [&](int64_t i, const Place& place, Range own) {
      PatchEnergy* const first = energies + i * parts() + own.begin / kChannelUnit;
      const Out points = At(inputs, 0, i * channels + own.begin);
      *first = Gather(context, place, own, points);
      if (Size(own) < channels) std::fill_n(first + 1, Size(own) / kChannelUnit - 1, PatchEnergy{});
      if (i == 0 && own.begin == 0) is_split = Size(own) < channels;
      if (!of_images_) return;
      const float scale = ScaleOfPoints(place.image);
      if (own.begin == 0) scales[i] = {scale};
      for (int64_t point = 0; point < kPoints; ++point) {
        points_.kernel->encode(At(points, point, 0).data, Size(own), {1 / scale},
                               halves + (point * count + i) * channels + own.begin);
      }
    });
    Gemm gemm{Rows::Of({inputs.data, channels}, count), points_, {outputs.data, filters}};
    gemm.left.group_stride = inputs.stride * sizeof(float);
    if (of_images_) {
      gemm.left = {reinterpret_cast<char*>(halves), count, channels * int64_t{sizeof *halves}};
      gemm.left.group_stride = count * gemm.left.x_stride;
      gemm.left.scales = scales;
    }
    gemm.output_group_stride = outputs.stride;
    Multiply(context, gemm);
    ForEachPatch(context, patches, filters, [&](int64_t i, const Place& place, Range own) {
      Scatter(context, place, own, AsInput(At(outputs, 0, i * filters + own.begin)));
    });
    if (of_images_) return;
    const auto is_uneven = [&](int64_t i) {
      return IsUneven(patches.begin + i, energies + i * parts(), is_split ? parts() : 1);
    };
    int64_t uneven = 0;
    for (int64_t i = 0; i < count; ++i) uneven += is_uneven(i);
    if (!uneven) return;
    ForEachBlock(context, {count}, {1}, uneven * kSide * kSide * direct_.depth * filters, [&](Range own, Range) {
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
    return {line / down_, line % down_ * kSide, patch % across_ * kSide};
  }

  // A point is a sum of four pixels.
  float ScaleOfPoints(int64_t image) const {
    const auto [least, greatest] = of_images_[image];
    const GemmKernel& kernel = *points_.kernel;
    return kernel.scaling == Scaling::kNone ? 1 : std::max({-least, greatest, 1e-30f}) * 4 / kernel.highest_left;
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

  // The extra line keeps the points from sharing a set of the cache.
  static int64_t PointStride(int64_t count, int64_t channels) { return (count * channels) | kChannelUnit; }

  template <typename Work>
  void ForEachPatch(const Context& context, Range patches, int64_t channels, const Work& work) const {
    const int64_t count = Size(patches);
    ForEachBlock(context, {count, 1, INT64_MAX, channels}, {channels, kChannelUnit},
                 count * channels * kPoints * kWorkPerNumber, [&](Range own, Range own_channels) {
                   Place place = PlaceOf(patches.begin + own.begin);
                   for (int64_t i = own.begin; i < own.end; ++i) {
                     work(i, place, own_channels);
                     if ((place.x += kSide) >= width_) {
                       place.x = 0;
                       place.y += kSide;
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
    for (int64_t i = 0; i < kReach; ++i) {
      const bool has_line = top + i >= 0 && top + i < input_.height;
      const int64_t line = place.image * input_.image_stride + (top + i) * input_.y_stride + channels.begin;
#pragma GCC unroll 6
      for (int64_t j = 0; j < kReach; ++j) {
        const bool is_inside = has_line & (j >= first) & (j < end);
        pixels[kReach * i + j] = is_inside ? input_.data + (line + (left + j) * input_.x_stride) : zeros_.data();
      }
    }
    for (int i = 0; i < 4; ++i) {
      const int64_t y = std::clamp<int64_t>(top + kSide / 2 + i / 2, 0, input_.height - 1);
      const int64_t x = std::clamp<int64_t>(left + kSide / 2 + i % 2, 0, input_.width - 1);
      pixels[kPoints + i] = input_.Pixel(place.image, y, x) + channels.begin;
    }
  }

  static const WinogradTransforms& TransformsOf(const Context& context) {
    return kSide == 2 ? context.vectors->two_by_two : context.vectors->four_by_four;
  }

  PatchEnergy Gather(const Context& context, const Place& place, Range channels, Out points) const {
    const float* pixels[kPoints + 4];
    FindPixels(place, channels, pixels);
    return TransformsOf(context).input({pixels, Size(channels), points});
  }

  // `copy` has room for the patch's pixels.
  void ConvolveDirectly(const Context& context, const Place& place, float* copy) const {
    const int64_t channels = input_.channels;
    const float* pixels[kPoints + 4];
    FindPixels(place, {0, channels}, pixels);
    for (int i = 0; i < kPoints; ++i) std::copy_n(pixels[i], channels, copy + i * channels);
    for (int64_t y = 0; y < std::min<int64_t>(kSide, height_ - place.y); ++y) {
      const int64_t pixel = (place.image * height_ + place.y + y) * width_ + place.x;
      Rows rows = Rows::Of({copy + kReach * y * channels, channels}, std::min<int64_t>(kSide, width_ - place.x));
      rows.run_length = 3 * channels;
      rows.down_stride = kReach * rows.x_stride;
      Epilogue epilogue = epilogue_;
      epilogue.residual = At(epilogue.residual, pixel, 0);
      Multiply(context, {rows, direct_, At(output_, pixel, 0), epilogue});
    }
  }

  void Scatter(const Context& context, const Place& place, Range filters, In points) const {
    const int64_t pixel = (place.image * height_ + place.y) * width_ + place.x;
    const int64_t lines = std::min<int64_t>(kSide, height_ - place.y),
                  pixels = std::min<int64_t>(kSide, width_ - place.x);
    const Out output = At(output_, pixel, filters.begin);
    TransformsOf(context).output({points, Size(filters), lines, pixels, direct_.bias + filters.begin,
                                  epilogue_.adds_early() ? At(epilogue_.residual, pixel, filters.begin) : In{}, output,
                                  width_, epilogue_.clamps(), epilogue_.activation.low, epilogue_.activation.high});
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
  const Extremes* const of_images_;
};

template <int kSide>
void RunAll(const Context& context, const Panels& points, const Patches<kSide>& patches) {
  const int64_t count = patches.count(), weights = points.groups * points.depth * points.columns;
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

}  // namespace

Winograd::Winograd(const Context& context, const Weights& direct, int side)
    : direct_(direct),
      side_(side),
      points_(Panels::Of(direct.kernel(), (side + 2) * (side + 2), direct.inputs(), direct.outputs())),
      zeros_(direct.inputs()) {
  direct.kernel().encode ? TransformNarrow(context)
  : side == 2            ? TransformPanels<2>(context)
                         : TransformPanels<4>(context);
}

template <int kSide>
void Winograd::TransformPanels(const Context& context) {
  memory_ = context.allocate(points_.bytes());
  points_.data = static_cast<char*>(memory_.get());
  const int64_t channels = points_.depth, width = direct_.kernel().panel_columns;
  const int64_t point_bytes = points_.At(1, 0, 0) - points_.data;
  ForEachBlock(context, {points_.columns, width, width}, {channels}, points_.bytes() * 4, [&](Range panel, Range own) {
    const char* const from = direct_.panels().At(0, panel.begin, own.begin);
    char* const to = points_.At(0, panel.begin, own.begin);
    const int64_t row_bytes = Size(panel) * sizeof(float);
    for (int64_t at = 0; at < Size(own) * row_bytes; at += kChannelUnit * sizeof(float))
      TransformFilters<kSide>(from + at, channels * row_bytes, to + at, point_bytes);
  });
}

// Each point of each filter gets a scale of its own.
void Winograd::TransformNarrow(const Context& context) {
  const int64_t channels = points_.depth, filters = points_.columns;
  const Floats taps = direct_.Unpack(context), points(context, points_.groups * filters * channels);
  ForEachBlock(context, {filters}, {1}, points_.bytes() * 8, [&](Range own, Range) {
    for (int64_t filter = own.begin; filter < own.end; ++filter) {
      for (int64_t channel = 0; channel < channels; channel += kChannelUnit) {
        TransformFilters<2>(reinterpret_cast<char*>(&taps[filter * 9 * channels + channel]), channels * sizeof(float),
                            reinterpret_cast<char*>(&points[filter * channels + channel]),
                            filters * channels * sizeof(float));
      }
    }
  });
  const Image all = Image::OfRows({points.data(), channels}, points_.groups * filters, channels);
  points_ = narrow_points_.emplace(context, direct_.kernel(), all, nullptr, points_.groups).panels();
}

void Winograd::Convolve(const Context& context, const Image& given, const Window& window, Out output,
                        const Epilogue& epilogue) const {
  Floats transposed;
  const Image input = WithAdjacentChannels(context, given, transposed);
  const Panels& direct = direct_.panels();
  if (side_ == 4)
    return RunAll<4>(context, points_, {input, window, points_, direct, output, epilogue, zeros_, nullptr});
  if (!narrow_points_)
    return RunAll<2>(context, points_, {input, window, points_, direct, output, epilogue, zeros_, nullptr});
  const Array<Extremes> extremes = ExtremesOfImages(context, input);
  const auto has_finite_points = [](Extremes each) { return std::isfinite(4 * (each.greatest - each.least)); };
  if (!std::all_of(extremes.data(), extremes.data() + input.images, has_finite_points))
    return kernels::Convolve(context, input, window, direct_, output, epilogue);
  RunAll<2>(context, points_, {input, window, points_, direct, output, epilogue, zeros_, extremes.data()});
}

}  // namespace torchrun::kernels
