#include "kernels/check/narrow_cases.h"

#include <cmath>

#include "kernels/check/plain_loops.h"
#include "kernels/convolution.h"
#include "kernels/depthwise.h"

namespace torchrun::kernels {
namespace {

bool HasBytes(const Trial& t) { return t.kernel().gemm->number_bytes == 1; }

// Halves get sizes far beyond their own range.
float AnySize(Trial& t) { return HasBytes(t) || t.OneIn(2) ? 1 : t.OneIn(2) ? 1e9f : 1e-9f; }

// Not yet written. Bytes get a grid that is about `size` wide.
Narrow AnyNarrow(Trial& t, int64_t count, float size) {
  const GemmKernel& kernel = *t.kernel().gemm;
  const int64_t floats = DivideUp(count * kernel.number_bytes, sizeof(float));
  char* const data = reinterpret_cast<char*>(t.Unwritten(floats) + floats) - count * kernel.number_bytes;
  if (!HasBytes(t)) return {&kernel, data};
  const int levels = std::min(t.OneIn(4) ? 100 : 255, kernel.highest_left - kernel.lowest_left);
  return Narrow::OnGrid(kernel, {size / levels * 1.3f, static_cast<int>(t.OneIn(3) ? 0 : t.Between(0, levels)), levels},
                        data);
}

// Random narrow numbers, and the floats that they stand for.
class NarrowImage {
 public:
  NarrowImage(Trial& t, int64_t images, int64_t height, int64_t width, int64_t channels, float size)
      : count_(images * height * width * channels), numbers_(AnyNarrow(t, count_, size)) {
    float* const values = t.Numbers(count_, size);
    values[0] = size;
    numbers_.MakeRoomFor(size * t.Between(1, 30));
    numbers_.peak = numbers_.Write(t.context(), values, 0, count_);
    numbers_.Read(t.context(), 0, count_, values);
    floats_ = Image::Dense(values, images, height, width, channels);
  }

  const Narrow& numbers() const { return numbers_; }
  const Image& floats() const { return floats_; }
  Image narrow() const {
    Image image = floats_;
    image.data = nullptr;
    image.narrow = &numbers_;
    return image;
  }

 private:
  const int64_t count_;
  Narrow numbers_;
  Image floats_;
};

// Bytes hold them exactly, by the scale 2^-7.
Image AnyFilters(Trial& t, int64_t filters, const Window& window, int64_t channels) {
  const Image all = t.AnyImage(filters, window.y.taps, window.x.taps, channels);
  if (HasBytes(t)) ChangeEach(all, [&](float& x, int64_t) { x = t.Between(-127, 127) * 0x1p-7f; });
  return all;
}

Gain GainOf(const Image& filters, const float* bias) {
  std::vector<float> sums(filters.images);
  ChangeEach(filters, [&](float& x, int64_t filter) { sums[filter] += std::abs(x); });
  Gain gain{*std::max_element(sums.begin(), sums.end())};
  for (int64_t filter = 0; filter < filters.images; ++filter) gain.bias = std::max(gain.bias, std::abs(bias[filter]));
  return gain;
}

// The strips' own, at any size, or any at all.
Activation ActivationFor(Trial& t, float size) {
  constexpr Activation::Kind kInPlace[] = {Activation::kGelu, Activation::kSilu, Activation::kHardSwish};
  if (size == 1 && !t.OneIn(3)) return t.OneIn(3) ? t.AnyActivation() : Activation{kInPlace[t.Between(0, 2)]};
  return t.OneIn(2) ? Activation{}
                    : Activation{Activation::kClamp, t.OneIn(2) ? 0 : -size, t.OneIn(2) ? size : INFINITY};
}

// `expected(row, column)` gives what comes before the epilogue, and the root of its terms' squares. Halves may decline
// only if all the outputs are faint beside those terms, or beside `least_terms`.
template <typename Function>
void ExpectNarrow(Trial& t, bool is_written, const Narrow& output, int64_t rows, int64_t columns,
                  const Epilogue& epilogue, const Function& expected, double least_terms = 0) {
  float* const actual = t.Unwritten(rows * columns);
  if (is_written) output.Read(t.context(), 0, rows * columns, actual);
  double peak = 0, terms = 0;
  for (int64_t i = 0; i < rows * columns; ++i) {
    auto [value, size] = expected(i / columns, i % columns);
    const double residual = epilogue.residual.data ? *At(epilogue.residual, i / columns, i % columns).data : 0;
    size += std::abs(value) + std::abs(residual);
    value = epilogue.residual_is_last ? Activated(epilogue.activation, value) + residual
                                      : Activated(epilogue.activation, value + residual);
    peak = std::max(peak, std::abs(value));
    terms = std::max(terms, size);
    if (output.is_bytes()) {
      const double step = output.scale;
      t.Expect(actual[i], std::clamp(value, output.encoding.low * step, output.encoding.high * step), 0.51 * step);
    } else if (is_written) {
      t.Expect(actual[i], value, 0.008 * size + 1e-3 * std::abs(value) + 1e-6 * output.scale);
      t.Expect(actual[i], 0, output.peak * 1.001f);
    }
  }
  if (output.is_bytes()) return t.Expect(is_written, true, 0);
  if (is_written) return t.Expect(output.peak, peak, 0.01 * (terms + peak));
  t.Expect(peak / std::max(terms, least_terms), 0, 0.1);
}

void CheckNarrowConvolution(Trial& t) {
  const bool is_deep = t.OneIn(4), is_even = !t.OneIn(3);
  const Window window =
      t.OneIn(3) ? Window{{1, t.Between(1, 2)}, {1, t.Between(1, 2)}} : Window{t.AnySpan(3), t.AnySpan(3)};
  const int64_t groups = t.OneIn(4) ? 2 : 1, channels = is_deep ? t.Between(170, 400) : t.Between(1, 34);
  const int64_t filters =
      groups * RoundUp(t.Between(1, is_deep ? 16 : 70), is_even ? t.kernel().gemm->column_multiple : 1);
  const float size = AnySize(t);
  const NarrowImage input(t, t.Between(1, 2), window.y.reach() + t.Between(0, 2), window.x.reach() + t.Between(0, 4),
                          groups * channels, size);
  const int64_t pixels = OutputPixels(input.floats(), window);
  t.Describe("a narrow convolution", {pixels, window.taps(), groups, channels, filters});
  const Image all = AnyFilters(t, filters, window, channels);
  const float* bias = t.Numbers(filters, size);
  const std::vector<float> scales(filters, 0x1p-7f);
  const Weights weights(t.context(), *t.kernel().gemm, all, bias, groups, HasBytes(t) ? scales.data() : nullptr);
  const NarrowImage residual(t, pixels, 1, 1, filters, size);
  const Epilogue epilogue{ActivationFor(t, size), t.OneIn(2) ? In{residual.floats().data, filters} : In{}, t.OneIn(3)};
  const bool has_narrow_residual = epilogue.residual.data && !t.OneIn(3);
  const float spread = size * std::sqrt(window.taps() * channels);
  Narrow output = AnyNarrow(t, pixels * filters, spread);
  const bool is_written =
      ConvolveToNarrow(t.context(), input.narrow(), window, weights, GainOf(all, bias),
                       has_narrow_residual ? &residual.numbers() : nullptr, output,
                       has_narrow_residual ? Epilogue{epilogue.activation, {}, epilogue.residual_is_last} : epilogue);
  const auto expected = [&](int64_t pixel, int64_t filter) {
    const Sum sum = SumAt(input.floats(), window, all, groups, pixel, filter);
    return std::pair(sum.value + bias[filter], std::sqrt(sum.squares) + std::abs(bias[filter]));
  };
  ExpectNarrow(t, is_written, output, pixels, filters, epilogue, expected, spread);  // windows may hold only padding
}

// Every term is as large as it can be, and so reaches the bound.
void CheckHalvesAtTheirBound(Trial& t) {
  const int64_t rows = t.Between(1, 9), depth = t.Between(200, 1500), filters = 16;
  t.Describe("halves at their bound", {rows, depth});
  const std::vector<float> input(rows * depth, 3e7f), weight(filters * depth, 500), bias(filters);
  const Image all = Image::OfRows({weight.data(), depth}, filters, depth);
  const Weights weights(t.context(), *t.kernel().gemm, all, bias.data(), 1);
  Narrow output = AnyNarrow(t, rows * filters, 1);
  const bool is_written = ConvolveToNarrow(t.context(), Image::Dense(input.data(), 1, 1, rows, depth), {}, weights,
                                           {500.f * depth}, nullptr, output, {});
  ExpectNarrow(t, is_written, output, rows, filters, {},
               [&](int64_t, int64_t) { return std::pair(1.5e10 * depth, 0.); });
}

void CheckNarrowDepthwise(Trial& t) {
  const bool has_strips = !t.OneIn(3);
  const Window window = has_strips ? AnyThreeByThree(t) : Window{t.AnySpan(5), t.AnySpan(3)};
  const int64_t channels = RoundUp(t.Between(1, 48), has_strips ? 16 / t.kernel().gemm->number_bytes : 1);
  const float size = AnySize(t);
  const NarrowImage input(t, t.Between(1, 2), window.y.reach() + t.Between(0, 9), window.x.reach() + t.Between(0, 9),
                          channels, size);
  const int64_t pixels = OutputPixels(input.floats(), window);
  t.Describe("a narrow depthwise convolution", {pixels, window.taps(), channels});
  const Image all =
      t.OneIn(5) ? t.AnyImage(channels, window.y.taps, window.x.taps, 1) : AnyFilters(t, channels, window, 1);
  const float* bias = t.Numbers(channels, size);
  const Epilogue epilogue{ActivationFor(t, size), t.OneIn(5) ? In{t.Numbers(pixels * channels, size), channels} : In{},
                          t.OneIn(2)};
  Narrow output = AnyNarrow(t, pixels * channels, 3 * size);
  const bool is_written =
      Depthwise(all, bias).ConvolveToNarrow(t.context(), input.narrow(), window, GainOf(all, bias), output, epilogue);
  ExpectNarrow(t, is_written, output, pixels, channels, epilogue, [&](int64_t pixel, int64_t channel) {
    const Sum sum = SumAt(input.floats(), window, all, channels, pixel, channel);
    return std::pair(sum.value + bias[channel], std::sqrt(sum.squares) + std::abs(bias[channel]));
  });
}

void CheckNarrowPooling(Trial& t) {
  const auto span = [&] {
    const int64_t taps = t.Between(1, 4), padding = t.Between(0, taps / 2);
    return Span{taps, t.Between(1, 2), 1, padding, padding};
  };
  Pooling pooling{t.OneIn(2), {span(), span()}};
  if (t.OneIn(2))
    std::tie(pooling.counted_y, pooling.counted_x) = std::pair(pooling.window.y.before, pooling.window.x.before);
  const bool has_bands = t.OneIn(8);
  const int64_t channels = t.Between(1, 20);
  const float size = AnySize(t);
  const NarrowImage input(t, has_bands ? 1 : 2, t.Between(4, 11), has_bands ? 4000 / channels : t.Between(4, 9),
                          channels, size);
  if (t.OneIn(4) && !has_bands) pooling = {true, {{input.floats().height}, {input.floats().width}}};
  const int64_t pixels = OutputPixels(input.floats(), pooling.window);
  t.Describe("narrow pooling", {pixels, pooling.window.taps(), channels});
  Narrow output = AnyNarrow(t, pixels * channels, size);
  const bool is_written = PoolToNarrow(t.context(), input.narrow(), pooling, output);
  ExpectNarrow(t, is_written, output, pixels, channels, {}, [&](int64_t pixel, int64_t channel) {
    double sum = 0, peak = -INFINITY;
    const int64_t counted = VisitWindow(input.floats(), pooling, pixel, channel, [&](double x, int64_t, int64_t) {
      sum += x;
      peak = std::max(peak, x);
    });
    return std::pair<double, double>(pooling.averages ? sum / counted : peak, size / 10);
  });
}

void CheckNarrowSum(Trial& t) {
  const int64_t count = t.Between(1, 2500);
  t.Describe("a narrow sum", {count});
  const float size = AnySize(t);
  const NarrowImage one(t, 1, 1, 1, count, size), other(t, 1, 1, 1, count, size / t.Between(1, 9));
  const Epilogue epilogue{ActivationFor(t, size), {t.OneIn(4) ? nullptr : other.floats().data}};
  Narrow output = AnyNarrow(t, count, 2 * size);
  const bool is_written = MapNarrow(t.context(), one.numbers(), epilogue.residual.data ? &other.numbers() : nullptr,
                                    count, epilogue.activation, output);
  ExpectNarrow(t, is_written, output, 1, count, epilogue,
               [&](int64_t, int64_t i) { return std::pair<double, double>(one.floats().data[i], 0); });
}

void CheckScaledChannels(Trial& t) {
  const int64_t images = t.Between(1, 2), pixels = t.Between(1, 40), channels = 8 * t.Between(1, 9);
  t.Describe("scaled channels", {images, pixels, channels});
  const NarrowImage input(t, images, 1, pixels, channels, AnySize(t));
  const float* factors = t.Numbers(images * channels, t.OneIn(2) ? 1 : 1e4f);
  Narrow output = AnyNarrow(t, images * pixels * channels, 1);
  const bool is_written = ScaleChannels(t.context(), input.narrow(), {factors, channels}, output);
  ExpectNarrow(t, is_written, output, images * pixels, channels, {}, [&](int64_t pixel, int64_t channel) {
    const double factor = factors[pixel / pixels * channels + channel];
    return std::pair(input.floats().data[pixel * channels + channel] * factor, 0.);
  });
}

}  // namespace

std::vector<Case> NarrowCases(const Kernel& kernel) {
  if (kernel.gemm->scaling == Scaling::kNone) return {};
  std::vector<Case> cases{CheckNarrowConvolution, CheckNarrowDepthwise, CheckNarrowPooling, CheckNarrowSum};
  if (kernel.gemm->scaling == Scaling::kPeak) cases.push_back(CheckHalvesAtTheirBound);
  if (kernel.gemm->narrow.scale) cases.push_back(CheckScaledChannels);
  return cases;
}

}  // namespace torchrun::kernels
