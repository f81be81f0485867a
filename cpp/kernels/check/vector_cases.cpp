#include <cfloat>
#include <cmath>
#include <numeric>

#include "kernels/check/plain_loops.h"
#include "kernels/check/trial.h"
#include "kernels/depthwise.h"
#include "kernels/interpolation.h"
#include "kernels/rows.h"

namespace torchrun::kernels {
namespace {

Image ImageFor(Trial& t, const char* operation, const Window& window, int64_t channel_multiple = 1) {
  const Image input =
      t.AnyImage(t.Between(1, 2), window.y.reach() + t.Between(0, 2), window.x.reach() + t.Between(0, 11),
                 RoundUp(t.Between(1, t.OneIn(3) ? 150 : 40), channel_multiple));
  t.Describe(operation, {input.images, input.height, input.width, input.channels});
  return input;
}

void CheckDepthwise(Trial& t) {
  const bool has_strips = t.OneIn(2);
  const bool is_wide = !has_strips && t.OneIn(2);
  Window window = has_strips ? AnyThreeByThree(t) : Window{t.AnySpan(3), t.AnySpan(5)};
  if (is_wide) window.x = {t.OneIn(2) ? 5 : 7, t.Between(1, 2), 1, t.Between(0, 4), t.Between(0, 4)};
  const Image input =
      ImageFor(t, "a depthwise convolution", window, has_strips || is_wide ? t.context().vectors->lanes : 1);
  const int64_t pixels = OutputPixels(input, window), channels = input.channels;
  const Image filters = t.AnyImage(channels, window.y.taps, window.x.taps, 1);
  const float* bias = t.Numbers(channels);
  const Out output = t.AnyOutput(pixels, channels);
  const Epilogue epilogue = t.AnyEpilogue(pixels, channels);
  Depthwise(filters, bias).Convolve(t.context(), input, window, output, epilogue);
  t.ExpectRows(output, pixels, channels, epilogue, [&](int64_t pixel, int64_t channel) {
    double sum = bias[channel];
    VisitWindow(input, {false, window}, pixel, channel,
                [&](double x, int64_t i, int64_t j) { sum += x * *filters.Pixel(channel, i, j); });
    return Trial::Expected{sum, 2e-6};
  });
}

void CheckPooling(Trial& t) {
  Pooling pooling{t.OneIn(2), {t.AnySpan(4), t.AnySpan(4)}};
  for (Span* span : {&pooling.window.y, &pooling.window.x}) {
    if (pooling.averages) span->dilation = 1;
    span->before = span->after = std::min(span->before, span->taps / 2);
  }
  if (t.OneIn(2)) {
    pooling.counted_y = pooling.window.y.before;
    pooling.counted_x = pooling.window.x.before;
  }
  const Image input = ImageFor(t, "pooling", pooling.window);
  if (t.OneIn(2)) *const_cast<float*>(input.Pixel(0, 0, t.Between(0, input.width - 1))) = NAN;
  const int64_t pixels = OutputPixels(input, pooling.window);
  const Out output = t.AnyOutput(pixels, input.channels);
  Pool(t.context(), input, pooling, output);
  t.ExpectRows(output, pixels, input.channels, {}, [&](int64_t pixel, int64_t channel) {
    double sum = 0, peak = -INFINITY;
    const int64_t counted = VisitWindow(input, pooling, pixel, channel, [&](double x, int64_t, int64_t) {
      sum += x;
      if (x > peak || std::isnan(x)) peak = x;
    });
    return Trial::Expected{pooling.averages ? sum / counted : peak, 0};
  });
}

void CheckInterpolation(Trial& t) {
  const Image input = t.AnyImage(t.Between(1, 2), t.Between(1, 5), t.Between(1, 6), t.Between(1, 70));
  const int64_t height = t.Between(1, 9), width = t.Between(1, 9), pixels = input.images * height * width;
  const bool aligns = t.OneIn(2);
  t.Describe("interpolation", {input.height, input.width, input.channels, height, width});
  const Out output{t.Unwritten(pixels * input.channels), input.channels};
  InterpolateBilinearly(t.context(), input, {input.height, height, 0, aligns}, {input.width, width, 0, aligns},
                        output.data);
  const auto share = [&](int64_t from, int64_t size, int64_t place, int64_t outputs) {
    const double source =
        aligns ? place * (size - 1.) / std::max<int64_t>(1, outputs - 1) : (place + 0.5) * size / outputs - 0.5;
    return std::max(0., 1 - std::abs(std::clamp(source, 0., size - 1.) - from));
  };
  t.ExpectRows(output, pixels, input.channels, {}, [&](int64_t pixel, int64_t channel) {
    double sum = 0;
    for (int64_t from = 0; from < input.height * input.width; ++from) {
      const int64_t y = from / input.width, x = from % input.width;
      sum += input.Pixel(pixel / width / height, y, x)[channel * input.channel_stride] *
             share(y, input.height, pixel / width % height, height) * share(x, input.width, pixel % width, width);
    }
    return Trial::Expected{sum, 2e-6};
  });
}

void CheckActivations(Trial& t) {
  const float unusual[] = {0, 1e-20f, -1e-6f, 87, -87, 100, -100, 1e4f, -1e4f, 1e30f, -1e30f, INFINITY, -INFINITY, NAN};
  const int64_t count = std::size(unusual) + t.Between(30, 90);
  float *input = t.Numbers(count, t.OneIn(2) ? 3 : 20), *output = t.Unwritten(count);
  std::copy(std::begin(unusual), std::end(unusual), input);
  for (int kind = 0; kind < Activation::kKinds; ++kind) {
    t.Describe("activation", {kind, count});
    const Activation activation{static_cast<Activation::Kind>(kind), -1, 6, 0.1f};
    Map(t.context(), {1, {count}, {1}, {input, {1}}, {}, {}, activation}, output);
    for (int64_t i = 0; i < count; ++i) {
      const double expected = Activated(activation, input[i]), size = std::min(std::abs(input[i]), 1.f);
      t.Expect(output[i], expected, 1e-6 * std::abs(expected) + 6e-7 * size);
    }
  }
  t.Describe("a rough SiLU", {count});
  Activation silu{Activation::kSilu};
  silu.is_rough = true;
  Map(t.context(), {1, {count}, {1}, {input, {1}}, {}, {}, silu}, output);
  for (int64_t i = 0; i < count; ++i) {
    const double expected = Activated(silu, input[i]);
    t.Expect(output[i], expected, 2e-4 * std::abs(expected) + 1e-35);
  }
}

void CheckElementwise(Trial& t) {
  const bool is_long = t.OneIn(4);
  Elementwise e{4,
                {t.Between(1, is_long ? 6000 : 70), t.Between(1, is_long ? 2 : 20), t.Between(1, 3), t.Between(1, 2)}};
  if (t.OneIn(2)) std::swap(e.sizes[t.Between(0, 1)], e.sizes[2]);
  const int64_t columns = e.sizes[0], rows = e.sizes[1] * e.sizes[2] * e.sizes[3];
  t.Describe("arithmetic", {e.sizes[3], e.sizes[2], e.sizes[1], columns});
  const auto operand = [&] {
    Spread x;
    int64_t reach = 1;
    const int innermost = t.OneIn(2) ? t.Between(1, e.rank - 1) : 0;
    for (int level = 0; level < e.rank; ++level) {
      const int axis = (innermost + level) % e.rank;
      x.strides[axis] = t.OneIn(4) ? 0 : reach + t.OneIn(4);
      reach += (e.sizes[axis] - 1) * x.strides[axis];
    }
    x.data = t.Numbers(reach);
    return x;
  };
  e.input = operand();
  e.factor = t.OneIn(2) ? operand() : Spread{};
  e.addend = t.OneIn(2) ? operand() : Spread{};
  e.activation = t.AnyActivation();
  const Out output = t.AnyOutput(rows, columns);
  for (int axis = 0; axis < e.rank; ++axis)
    e.output_strides[axis] = axis == 0 ? 1 : axis == 1 ? output.stride : e.output_strides[axis - 1] * e.sizes[axis - 1];
  Map(t.context(), e, output.data);
  t.ExpectRows(output, rows, columns, {e.activation}, [&](int64_t row, int64_t column) {
    const int64_t index[] = {column, row % e.sizes[1], row / e.sizes[1] % e.sizes[2], row / e.sizes[1] / e.sizes[2]};
    const auto at = [&](const Spread& x, double neutral) {
      return x.data ? x.data[std::inner_product(index, index + 4, x.strides, int64_t{0})] : neutral;
    };
    return Trial::Expected{at(e.input, 0) * at(e.factor, 1) + at(e.addend, 0), 0};
  });
}

void CheckLayerNorm(Trial& t) {
  const int64_t rows = t.Between(1, 5), columns = t.Between(1, 200), stride = columns + t.Between(0, 2);
  t.Describe("a layer norm", {rows, columns});
  float* input = t.Numbers((rows - 1) * stride + columns);
  for (int64_t j = 0; j < columns; ++j) input[j] += 100;
  const float *weight = t.Numbers(columns), *bias = t.Numbers(columns);
  float* output = t.Unwritten(rows * columns);
  LayerNorm(t.context(), {input, stride}, rows, columns, weight, bias, 1e-3f, output);
  for (int64_t i = 0; i < rows; ++i) {
    const float* x = input + i * stride;
    const double mean = std::accumulate(x, x + columns, 0.0) / columns;
    double variance = 0;
    for (int64_t j = 0; j < columns; ++j) variance += (x[j] - mean) * (x[j] - mean) / columns;
    const double factor = 1 / std::sqrt(variance + 1e-3);
    for (int64_t j = 0; j < columns; ++j) {
      t.Expect(output[i * columns + j], (x[j] - mean) * factor * weight[j] + bias[j],
               2e-6 + FLT_EPSILON * (1 + std::abs(mean)) * factor);
    }
  }
}

void CheckRmsNorm(Trial& t) {
  const int64_t rows = t.Between(1, 5), columns = t.Between(1, 200), stride = columns + t.Between(0, 2);
  t.Describe("an RMS norm", {rows, columns});
  const float *input = t.Numbers((rows - 1) * stride + columns), *weight = t.OneIn(3) ? nullptr : t.Numbers(columns);
  const Out output{t.Unwritten(rows * columns), columns};
  RmsNorm(t.context(), {input, stride}, rows, columns, weight, 0.01f, output.data);
  t.ExpectRows(output, rows, columns, {}, [&](int64_t i, int64_t j) {
    const float* x = input + i * stride;
    const double mean_square = std::inner_product(x, x + columns, x, 0.0) / columns;
    return Trial::Expected{x[j] / std::sqrt(mean_square + 0.01) * (weight ? weight[j] : 1), 1e-6};
  });
}

void CheckTurning(Trial& t) {
  const int64_t half = t.Between(1, 90);
  t.Describe("rotary positions", {half});
  const float *x = t.Numbers(2 * half), *cosines = t.Numbers(2 * half), *sines = t.Numbers(2 * half);
  float* output = t.Unwritten(2 * half);
  t.context().vectors->turn_halves(x, cosines, sines, output, half);
  for (int64_t j = 0; j < 2 * half; ++j)
    t.Expect(output[j], double{x[j]} * cosines[j] + (j < half ? -x[j + half] : x[j - half]) * sines[j], 1e-6);
}

void CheckSoftmax(Trial& t) {
  const int64_t outer = t.Between(1, 3), inner = t.OneIn(2) ? 1 : t.Between(2, 37);
  const int64_t count = t.Between(1, inner > 1 ? 9 : 150), total = outer * count * inner;
  t.Describe("a softmax", {outer, count, inner});
  float *input = t.Numbers(total, t.OneIn(2) ? 2 : 60), *output = t.Unwritten(total);
  input[t.Between(0, total - 1)] = t.OneIn(2) ? -INFINITY : t.OneIn(2) ? NAN : -FLT_MAX / 2;
  Softmax(t.context(), input, outer, count, inner, output);
  for (int64_t line = 0; line < outer * inner; ++line) {
    const int64_t first = line / inner * count * inner + line % inner;
    double peak = -INFINITY, sum = 0;
    for (int64_t i = 0; i < count; ++i) peak = std::max<double>(peak, input[first + i * inner]);
    for (int64_t i = 0; i < count; ++i) sum += std::exp(input[first + i * inner] - peak);
    for (int64_t i = 0; i < count; ++i) {
      const double expected = std::exp(input[first + i * inner] - peak) / sum;
      t.Expect(output[first + i * inner], expected, 1e-5 * expected + 1e-37);
    }
  }
}

void CheckUpsampling(Trial& t) {
  const Image input = ImageFor(t, "upsampling", {});
  const int64_t down = t.Between(1, 3), across = t.Between(1, 3), width = input.width * across;
  const Out output{t.Unwritten(input.pixels() * down * across * input.channels), input.channels};
  RepeatPixels(t.context(), input, down, across, output.data);
  t.ExpectRows(output, input.pixels() * down * across, input.channels, {}, [&](int64_t pixel, int64_t channel) {
    const int64_t line = pixel / width / down;
    const float* from = input.Pixel(line / input.height, line % input.height, pixel % width / across);
    return Trial::Expected{from[channel * input.channel_stride], 0};
  });
}

void CheckQuantising(Trial& t) {
  const int64_t count = t.Between(1, 150);
  const int zero_point = t.Between(0, 255);
  t.Describe("quantising", {count});
  float *input = t.Numbers(count, 50), *output = t.Unwritten(count);
  input[0] = 0.125f;  // half the scale, so a tie
  const Memory memory = t.context().allocate(count);
  auto* bytes = static_cast<uint8_t*>(memory.get());
  Quantise(t.context(), input, count, 0.25f, zero_point, bytes);
  Dequantise(t.context(), bytes, count, 0.25f, zero_point, output);
  for (int64_t i = 0; i < count; ++i) {
    t.Expect(bytes[i], std::clamp<double>(std::nearbyint(input[i] * 4) + zero_point, 0, 255), 0);
    t.Expect(output[i], (bytes[i] - zero_point) * 0.25, 0);
  }
}

}  // namespace

std::vector<Case> VectorCases() {
  return {CheckDepthwise, CheckPooling, CheckInterpolation, CheckActivations, CheckElementwise, CheckLayerNorm,
          CheckRmsNorm,   CheckTurning, CheckSoftmax,       CheckUpsampling,  CheckQuantising,  CheckWinograd};
}

}  // namespace torchrun::kernels
