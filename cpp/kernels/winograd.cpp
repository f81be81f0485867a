// Each 6x6 patch is transformed, multiplied point by point with the transformed filters, which over
// the channels is 36 matrix products, and transformed back into 4x4 outputs.
#include "kernels/simd.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kBytesInFlight = 4 << 20;  // keeps the transformed patches in the cache

// Each reads and writes with a stride, to serve rows and columns.
TORCHRUN_INLINE void TransformFilter(const double* g, int from, double* u, int to) {
  const double a = g[0], b = g[from], c = g[2 * from];
  u[0] = a / 4;
  u[to] = -(a + b + c) / 6;
  u[2 * to] = -(a - b + c) / 6;
  u[3 * to] = a / 24 + b / 12 + c / 6;
  u[4 * to] = a / 24 - b / 12 + c / 6;
  u[5 * to] = c;
}

TORCHRUN_INLINE void TransformInput(const Vec* d, int from, Vec* v, int to) {
  const Vec d0 = d[0], d1 = d[from], d2 = d[2 * from], d3 = d[3 * from], d4 = d[4 * from], d5 = d[5 * from];
  const Vec even = d4 - 4 * d2, odd = d3 - 4 * d1, far_even = d4 - d2, far_odd = 2 * (d3 - d1);
  v[0] = 4 * d0 - 5 * d2 + d4;
  v[to] = even + odd;
  v[2 * to] = even - odd;
  v[3 * to] = far_even + far_odd;
  v[4 * to] = far_even - far_odd;
  v[5 * to] = 4 * d1 - 5 * d3 + d5;
}

TORCHRUN_INLINE void TransformOutput(const Vec* m, int from, Vec* y, int to) {
  const Vec sum = m[from] + m[2 * from], difference = m[from] - m[2 * from];
  const Vec far_sum = m[3 * from] + m[4 * from], far_difference = m[3 * from] - m[4 * from];
  y[0] = m[0] + sum + far_sum;
  y[to] = difference + 2 * far_difference;
  y[2 * to] = sum + 4 * far_sum;
  y[3 * to] = difference + 8 * far_difference + m[5 * from];
}

class Patches {
 public:
  explicit Patches(const Winograd& convolution)
      : c_(convolution),
        height_(c_.height + 2 * c_.padding_y - 2),
        width_(c_.width + 2 * c_.padding_x - 2),
        down_(DivideUp(height_, 4)),
        across_(DivideUp(width_, 4)) {}

  int64_t count() const { return c_.images * down_ * across_; }

  int64_t batch() const {
    const int64_t most = Max(48, kBytesInFlight / (kWinogradPoints * (c_.channels + c_.filters) * 4));
    return DivideUp(count(), DivideUp(count(), most));
  }

  // The extra line keeps the 36 points from sharing a set of the cache.
  int64_t PointStep(int64_t channels) const { return batch() * channels + kPanelWidth; }

  void Gather(int64_t patch, float* points, int64_t point_step) const {
    const Place place = PlaceOf(patch);
    const float* pixels[36];
    for (int i = 0; i < 36; ++i) {
      const int64_t y = place.y + i / 6 - c_.padding_y, x = place.x + i % 6 - c_.padding_x;
      const bool inside = y >= 0 && y < c_.height && x >= 0 && x < c_.width;
      pixels[i] = inside ? c_.input + ((place.image * c_.height + y) * c_.width + x) * c_.channels : nullptr;
    }
    for (int64_t channel = 0; channel < c_.channels; channel += kLanes) {
      Vec half[36], line[6];
      for (int y = 0; y < 6; ++y) {
#pragma GCC unroll 6
        for (int x = 0; x < 6; ++x) line[x] = pixels[6 * y + x] ? Load(pixels[6 * y + x] + channel) : Vec{};
        TransformInput(line, 1, half + 6 * y, 1);
      }
      for (int x = 0; x < 6; ++x) {
        TransformInput(half + x, 6, line, 1);
#pragma GCC unroll 6
        for (int y = 0; y < 6; ++y) Store(points + (6 * y + x) * point_step + channel, line[y]);
      }
    }
  }

  void Scatter(int64_t patch, const float* points, int64_t point_step) const {
    const Place place = PlaceOf(patch);
    const Epilogue epilogue = c_.epilogue;
    const int64_t rows = Min(4, height_ - place.y), columns = Min(4, width_ - place.x);
    for (int64_t filter = 0; filter < c_.filters; filter += kLanes) {
      Vec half[24], line[6];
      for (int x = 0; x < 6; ++x) {
#pragma GCC unroll 6
        for (int y = 0; y < 6; ++y) line[y] = Load(points + (6 * y + x) * point_step + filter);
        TransformOutput(line, 1, half + x, 6);
      }
      const Vec bias = epilogue.bias ? Load(epilogue.bias + filter) : Vec{};
      for (int y = 0; y < rows; ++y) {
        TransformOutput(half + 6 * y, 1, line, 1);
        for (int x = 0; x < columns; ++x) {
          const int64_t at = ((place.image * height_ + place.y + y) * width_ + place.x + x) * c_.filters + filter;
          const Vec sum = line[x] + bias + (epilogue.residual ? Load(epilogue.residual + at) : Vec{});
          Store(c_.output + at, Activate(epilogue.activation, sum));
        }
      }
    }
  }

 private:
  struct Place {
    int64_t image, y, x;
  };

  Place PlaceOf(int64_t patch) const {
    return {patch / across_ / down_, patch / across_ % down_ * 4, patch % across_ * 4};
  }

  const Winograd c_;
  const int64_t height_, width_, down_, across_;  // of the output, in pixels and in patches
};

}  // namespace

void PackWinograd(const float* weight, int64_t filters, int64_t channels, float* packed) {
  ForEachTask(filters / kPanelWidth, [&](int64_t panel) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      float lines[kWinogradPoints][kPanelWidth];
      for (int64_t j = 0; j < kPanelWidth; ++j) {
        double filter[9], half[18], points[36];
        for (int i = 0; i < 9; ++i) filter[i] = weight[((panel * kPanelWidth + j) * channels + channel) * 9 + i];
        for (int x = 0; x < 3; ++x) TransformFilter(filter + x, 3, half + x, 3);
        for (int y = 0; y < 6; ++y) TransformFilter(half + 3 * y, 1, points + 6 * y, 1);
        for (int point = 0; point < kWinogradPoints; ++point) lines[point][j] = static_cast<float>(points[point]);
      }
      float* to = packed + (panel * channels + channel) * kPanelWidth;
      for (int point = 0; point < kWinogradPoints; ++point)
        std::memcpy(to + point * channels * filters, lines[point], sizeof lines[0]);
    }
  });
}

int64_t WinogradScratchSize(const Winograd& convolution) {
  const Patches patches(convolution);
  return kWinogradPoints * (patches.PointStep(convolution.channels) + patches.PointStep(convolution.filters));
}

void Convolve(const Winograd& convolution, float* scratch) {
  const Patches patches(convolution);
  const int64_t channels = convolution.channels, filters = convolution.filters;
  const int64_t input_step = patches.PointStep(channels), output_step = patches.PointStep(filters);
  float* inputs = scratch;
  float* outputs = scratch + kWinogradPoints * input_step;
  for (int64_t first = 0; first < patches.count(); first += patches.batch()) {
    const int64_t count = Min(patches.batch(), patches.count() - first);
    const int64_t groups = Min(count, 4 * omp_get_max_threads());
    const auto for_each_patch = [&](const auto& work) {
      ForEachTask(groups, [&](int64_t group) {
        for (int64_t i = count * group / groups; i < count * (group + 1) / groups; ++i) work(i);
      });
    };
    for_each_patch([&](int64_t i) { patches.Gather(first + i, inputs + i * channels, input_step); });
    ForEachTask(kWinogradPoints, [&](int64_t point) {
      MultiplyOnThisThread({{inputs + point * input_step, count, channels},
                            convolution.packed + point * channels * filters,
                            channels,
                            filters,
                            outputs + point * output_step,
                            filters});
    });
    for_each_patch([&](int64_t i) { patches.Scatter(first + i, outputs + i * filters, output_step); });
  }
}

}  // namespace torchrun::kernels
