#include <cmath>

#include "kernels/attention.h"
#include "kernels/check/narrow_cases.h"
#include "kernels/check/plain_loops.h"
#include "kernels/check/trial.h"
#include "kernels/recurrent.h"
#include "kernels/winograd.h"

namespace torchrun::kernels {
namespace {

// How far a product may be off, as a share of the root of its terms' squares: several times the usual rounding.
double RoundingOf(const Kernel& kernel) {
  if (kernel.precision == Precision::kInt8) return 0.08;
  return kernel.precision == Precision::kBf16 ? 0.015 : kernel.precision == Precision::kFp16 ? 0.008 : 1e-5;
}

// Numbers that the kernel holds exactly leave rounding no room to hide a fault in.
void CheckGemm(Trial& t, const Image& input, const Window& window, int64_t groups, int64_t outputs,
               const Context& context) {
  const GemmKernel& kernel = *t.kernel().gemm;
  const Image filters = t.AnyImage(outputs, window.y.taps, window.x.taps, input.channels / groups);
  const bool is_int8 = t.kernel().precision == Precision::kInt8, is_exact = t.OneIn(2);
  const int levels = kernel.highest_left - kernel.lowest_left;
  Quantisation quantisation{t.OneIn(3) ? Quantisation::kWhole : Quantisation::kEachImage};
  const std::vector<float> scales(outputs, 0x1p-7f);
  if (is_exact && is_int8) {
    quantisation = {Quantisation::kFixed, levels, 0x1p-7f, static_cast<int>(t.Between(0, levels))};
    ChangeEach(input, [&](float& x, int64_t) { x = (t.Between(0, levels) - quantisation.zero_point) * 0x1p-7f; });
    ChangeEach(filters, [&](float& x, int64_t) { x = t.Between(-127, 127) * 0x1p-7f; });
  } else if (is_exact) {
    for (const Image& image : {input, filters}) ChangeEach(image, [&](float& x, int64_t) { x = t.Between(-1, 1); });
  }
  const float* bias = t.OneIn(4) ? nullptr : t.Numbers(outputs);
  const Weights weights(context, kernel, filters, bias, groups, is_exact && is_int8 ? scales.data() : nullptr);
  const int64_t pixels = input.images * window.y.Outputs(input.height) * window.x.Outputs(input.width);
  const Out output = t.AnyOutput(pixels, outputs);
  const Epilogue epilogue = t.AnyEpilogue(pixels, outputs);
  Convolve(context, input, window, weights, output, epilogue, quantisation);
  t.ExpectRows(output, pixels, outputs, epilogue, [&](int64_t pixel, int64_t filter) {
    const Sum sum = SumAt(input, window, filters, groups, pixel, filter);
    // The error of rounding to 8 bits is as large beside a small number as beside a large one.
    const double size = std::sqrt(is_int8 ? (sum.terms + 1) / 4 : sum.squares + 0.01);
    return Trial::Expected{sum.value + (bias ? bias[filter] : 0), (is_exact ? 1e-4 : RoundingOf(t.kernel())) * size};
  });
}

void CheckLinear(Trial& t) {
  const bool is_deep = t.OneIn(3);
  const int64_t rows = is_deep ? t.Between(1, 7) : t.OneIn(4) ? t.Between(90, 200) : t.Between(1, 19);
  const int64_t depth = is_deep ? t.Between(250, 2200) : t.Between(1, rows > 19 ? 12 : 70);
  const int64_t columns = t.Between(1, is_deep || rows > 19 ? 70 : 290), stride = depth + t.Between(0, 3);
  t.Describe("a linear layer", {rows, depth, columns});
  const Image input = Image::OfRows({t.Numbers((rows - 1) * stride + depth), stride}, rows, depth);
  CheckGemm(t, input, {}, 1, columns, t.context());
}

// More threads than tiles, so that they share the depth.
void CheckMatrixVector(Trial& t) {
  const int64_t depth = t.Between(3000, 3300), columns = t.Between(23, 47);
  t.Describe("a matrix-vector product", {depth, columns});
  Context context = t.context();
  context.threads = 4;
  CheckGemm(t, Image::OfRows({t.Numbers(depth), depth}, 1, depth), {}, 1, columns, context);
}

// Its depth has several slices in each line of the filter, so that those in the padding are skipped.
void CheckSmallDeepImage(Trial& t) {
  const Window window{{3, t.Between(1, 2), 1, t.Between(0, 1), t.Between(0, 1)}, {2, 1, 1, 1, 0}};
  const Image input = t.AnyImage(1, t.Between(3, 4), t.Between(1, 3), t.kernel().gemm->slice_depth + t.Between(0, 40));
  t.Describe("a convolution of a small, deep image", {input.height, input.width, input.channels});
  CheckGemm(t, input, window, 1, t.Between(1, 18), t.context());
}

void CheckConvolution(Trial& t) {
  const Window window = t.OneIn(5) ? Window{{1, 2}, {1, 2}} : Window{t.OneIn(4) ? Span{} : t.AnySpan(3), t.AnySpan(5)};
  const int64_t groups = t.OneIn(3) ? t.Between(2, 3) : 1, channels = groups * t.Between(1, groups > 1 ? 9 : 34);
  const int64_t outputs = groups * t.Between(1, groups > 1 ? 9 : 35);
  const Image input =
      t.AnyImage(t.Between(1, 2), window.y.reach() + t.Between(0, 3), window.x.reach() + t.Between(0, 4), channels);
  t.Describe("a convolution", {input.images, input.height, input.width, channels, outputs});
  CheckGemm(t, input, window, groups, outputs, t.context());
}

// Terms of one sign, far beyond fp16's largest number.
void CheckLongRows(Trial& t) {
  const int64_t depth = t.Between(8000, 9000), rows = t.Between(1, 3);
  t.Describe("a long row", {rows, depth});
  float *input = t.Numbers(rows * depth), *weight = t.Numbers(depth);
  const float spread = t.OneIn(2) ? 0 : 0.3f;
  for (int64_t k = 0; k < rows * depth; ++k) input[k] = 1e5f * (1.1f + spread * input[k]);
  for (int64_t k = 0; k < depth; ++k) weight[k] = 300 * (0.9f + spread * weight[k]);
  input[0] *= 1.37f;  // or scaling would make the others round numbers
  const Image left = Image::OfRows({input, depth}, rows, depth), right = Image::OfRows({weight, depth}, 1, depth);
  const Out output = t.AnyOutput(rows, 1);
  Convolve(t.context(), left, {}, Weights(t.context(), *t.kernel().gemm, right, nullptr, 1), output);
  t.ExpectRows(output, rows, 1, {}, [&](int64_t row, int64_t) {
    const double sum = SumAt(left, {}, right, 1, row, 0).value;
    return Trial::Expected{sum, (t.kernel().precision == Precision::kFp32 ? 1e-4 : 5e-3) * sum};
  });
}

void CheckNanStaysInItsRow(Trial& t) {
  const int64_t rows = t.Between(2, 9), depth = t.Between(1, 40), columns = t.Between(1, 20);
  t.Describe("a linear layer with a NaN", {rows, depth, columns});
  float* input = t.Numbers(rows * depth);
  const int64_t poisoned = t.Between(0, rows * depth - 1);
  input[poisoned] = NAN;
  const Weights weights(t.context(), *t.kernel().gemm, t.AnyImage(columns, 1, 1, depth), nullptr, 1);
  float* output = t.Unwritten(rows * columns);
  Linear(t.context(), {input, depth}, rows, weights, {output, columns}, {t.AnyActivation()});
  for (int64_t i = 0; i < rows * columns; ++i) t.Expect(std::isnan(output[i]), i / columns == poisoned / depth, 0);
}

// Weights of any size, down to those that 8 bits round to 0.
void CheckInfinityKeepsItsSign(Trial& t) {
  const int64_t groups = t.Between(1, 2), channels = t.Between(1, 20), filters = groups * t.Between(1, 70);
  const Window window{{t.Between(1, 2)}, {t.Between(1, 3)}};
  t.Describe("a convolution with an infinity", {groups, channels, filters});
  const Image input = t.AnyImage(2, window.y.taps, window.x.taps, groups * channels);
  const Image weights = t.AnyImage(filters, window.y.taps, window.x.taps, channels);
  ChangeEach(weights, [&](float& x, int64_t) { x = std::copysign(t.OneIn(3) ? 1e-3f : 0.1f + std::abs(x), x); });
  *const_cast<float*>(input.Pixel(1, 0, window.x.taps - 1)) = INFINITY;
  const float* bias = t.Numbers(filters);
  const Out output = t.AnyOutput(2, filters);
  Convolve(t.context(), input, window, Weights(t.context(), *t.kernel().gemm, weights, bias, groups), output);
  t.ExpectRows(output, 2, filters, {}, [&](int64_t pixel, int64_t filter) {
    const Sum sum = SumAt(input, window, weights, groups, pixel, filter);
    return Trial::Expected{sum.value + bias[filter], RoundingOf(t.kernel()) * std::sqrt(sum.terms + 1)};
  });
}

using Numbers = std::vector<double>;

struct Affine {
  Image weight;
  const float* bias;

  Numbers operator()(const Numbers& x) const {
    Numbers y(bias, bias + weight.images);
    for (size_t i = 0; i < y.size(); ++i) {
      for (size_t k = 0; k < x.size(); ++k) y[i] += x[k] * weight.Pixel(i, 0, 0)[k * weight.channel_stride];
    }
    return y;
  }
};

Numbers NextHidden(Cell cell, const Numbers& x, const Numbers& h, const Numbers& before, double* cells) {
  const auto sigmoid = [](double sum) { return 1 / (1 + std::exp(-sum)); };
  const size_t size = x.size() / GatesOf(cell);
  Numbers next(size);
  for (size_t i = 0; i < size; ++i) {
    const auto gate = [&](int number) { return x[number * size + i] + h[number * size + i]; };
    if (cell == Cell::kLstm) {
      cells[i] = sigmoid(gate(1)) * cells[i] + sigmoid(gate(0)) * std::tanh(gate(2));
      next[i] = sigmoid(gate(3)) * std::tanh(cells[i]);
    } else if (cell == Cell::kGru) {
      const double fresh = std::tanh(x[2 * size + i] + sigmoid(gate(0)) * h[2 * size + i]);
      next[i] = (1 - sigmoid(gate(1))) * fresh + sigmoid(gate(1)) * before[i];
    } else {
      next[i] = cell == Cell::kTanh ? std::tanh(gate(0)) : std::max(gate(0), 0.0);
    }
  }
  return next;
}

void CheckRecurrence(Trial& t) {
  const auto cell = static_cast<Cell>(t.Between(0, 3));
  const bool projects = cell == Cell::kLstm && t.OneIn(2), backwards = t.OneIn(2);
  const int64_t inputs = t.Between(1, 20), size = t.Between(1, 21), outputs = projects ? t.Between(1, 9) : size;
  const int64_t batch = t.Between(1, 5);
  t.Describe("a recurrent layer", {batch, inputs, size});
  const auto affine = [&](int64_t rows, int64_t depth) {
    return Affine{t.AnyImage(rows, 1, 1, depth, 1 / std::sqrt(depth)), t.Numbers(rows, 0.3f)};
  };
  const auto pack = [&](const Affine& a) { return Weights(t.context(), *t.kernel().gemm, a.weight, a.bias, 1); };
  const Affine from_input = affine(GatesOf(cell) * size, inputs), from_hidden = affine(GatesOf(cell) * size, outputs);
  const Affine projection = affine(outputs, size);
  const Weights packed[] = {pack(from_input), pack(from_hidden), pack(projection)};
  const Recurrence layer{cell, packed[0], packed[1], projects ? &packed[2] : nullptr};
  std::vector<TimeStep> steps{{0, batch}};
  while (steps.size() < 4) steps.push_back({steps.back().first + steps.back().count, t.Between(1, steps.back().count)});
  const int64_t rows = steps.back().first + steps.back().count;
  const float* input = t.Numbers(rows * inputs);
  float *hidden = t.Numbers(batch * outputs), *cells = t.Numbers(batch * size);
  Numbers states(hidden, hidden + batch * outputs), exact_cells(cells, cells + batch * size), expected(rows * outputs);
  const Out output = t.AnyOutput(rows, outputs);
  Recur(t.context(), layer, {{input, inputs}, output, rows, 1, steps.data(), 4, backwards, hidden, cells});

  if (backwards) std::reverse(steps.begin(), steps.end());
  for (const TimeStep& step : steps) {
    for (int64_t i = 0; i < step.count; ++i) {
      const float* x = input + (step.first + i) * inputs;
      const Numbers before(states.begin() + i * outputs, states.begin() + (i + 1) * outputs);
      Numbers next = NextHidden(cell, from_input({x, x + inputs}), from_hidden(before), before, &exact_cells[i * size]);
      if (projects) next = projection(next);
      std::copy(next.begin(), next.end(), &states[i * outputs]);
      std::copy(next.begin(), next.end(), &expected[(step.first + i) * outputs]);
    }
  }
  const double tolerance = RoundingOf(t.kernel());
  t.ExpectRows(output, rows, outputs, {},
               [&](int64_t i, int64_t j) { return Trial::Expected{expected[i * outputs + j], tolerance}; });
  for (int64_t i = 0; i < batch * outputs; ++i) t.Expect(hidden[i], states[i], 1.5 * tolerance);
  for (int64_t i = 0; i < batch * size; ++i) t.Expect(cells[i], exact_cells[i], 1.5 * tolerance);
}

Numbers ExactWeights(const Attention& a, int64_t batch, int64_t head, int64_t query) {
  Numbers weights(a.keys);
  double total = 0;
  for (int64_t k = 0; k < (a.is_causal ? std::min(a.keys, query + 1) : a.keys); ++k) {
    const float* key = a.key.At(batch, head / a.heads_per_key, k);
    double score = 0;
    for (int64_t f = 0; f < a.features; ++f)
      score += double{a.softmax.scale} * a.query.At(batch, head, query)[f] * key[f * a.key.feature_stride];
    if (a.softmax.cap) score = a.softmax.cap * std::tanh(score / a.softmax.cap);
    const double mask = a.mask.data ? a.mask.At(batch, head, query)[k] : 0;
    total += weights[k] = std::exp(!a.softmax.mask_fills ? score + mask : mask != 0 ? a.softmax.fill : score);
  }
  for (double& weight : weights) weight = total == 0 && a.softmax.hidden_gives_zeros ? 0 : weight / total;
  return weights;
}

void CheckAttention(Trial& t) {
  Attention a{};
  a.batches = t.Between(1, 2);
  a.heads_per_key = t.Between(1, 2);
  a.heads = a.heads_per_key * t.Between(1, 2);
  a.queries = t.Between(1, t.OneIn(3) ? 60 : 9);
  a.keys = t.Between(1, !t.OneIn(3) ? 18 : a.queries > 4 ? 80 : 300);
  a.features = t.Between(1, 35);
  a.value_features = t.Between(1, a.queries > 4 ? 19 : 90);
  t.Describe("attention", {a.batches, a.heads, a.queries, a.keys, a.features, a.value_features});
  const auto shared_heads = [&](int64_t features) {
    const Image x = t.AnyImage(a.batches, a.heads / a.heads_per_key, a.keys, features);
    return Heads{x.data, x.image_stride, x.y_stride, x.x_stride, x.channel_stride};
  };
  const int64_t width = a.heads * a.features;
  a.query = {t.Numbers(a.batches * a.queries * width), a.queries * width, a.features, width};
  a.key = shared_heads(a.features);
  a.value = shared_heads(a.value_features);
  a.softmax.scale = 0.7f;
  a.softmax.fill = -3;
  a.softmax.cap = t.OneIn(4) ? 1.5f : 0;
  a.softmax.mask_fills = t.OneIn(3);
  a.softmax.hidden_gives_zeros = t.OneIn(2);
  a.is_causal = t.OneIn(3);
  if (t.OneIn(2)) {
    float* mask = t.Numbers(a.queries * a.keys);
    for (int64_t i = 0; i < a.queries * a.keys; ++i) mask[i] = t.OneIn(3) ? -INFINITY : t.OneIn(2) ? 0 : mask[i];
    a.mask = {mask, 0, 0, a.keys};
  }
  float* output = t.Unwritten(a.batches * a.queries * a.heads * a.value_features);
  CanAttendInPlace(a) ? AttendInPlace(t.context(), a, output) : Attend(t.context(), *t.kernel().gemm, a, output);
  for (int64_t row = 0; row < a.batches * a.queries * a.heads; ++row) {
    const int64_t batch = row / a.heads / a.queries, head = row % a.heads;
    const Numbers weights = ExactWeights(a, batch, head, row / a.heads % a.queries);
    for (int64_t f = 0; f < a.value_features; ++f) {
      double sum = 0;
      for (int64_t k = 0; k < a.keys; ++k)
        sum += weights[k] * a.value.At(batch, head / a.heads_per_key, k)[f * a.value.feature_stride];
      t.Expect(output[row * a.value_features + f], sum, 5e-6);
    }
  }
}

void CheckHeadProducts(Trial& t) {
  HeadProducts p{{}, {}, t.Between(1, 2), t.Between(1, 3), t.Between(1, 30), t.Between(1, 30), t.Between(1, 70)};
  t.Describe("a batched product", {p.batches, p.heads, p.rows, p.depth, p.columns});
  const Image right = t.AnyImage(p.batches, p.heads, p.depth, p.columns);
  p.left = {t.Numbers(p.heads * p.rows * p.depth), 0, p.depth, p.heads * p.depth};
  p.right = {right.data, right.image_stride, right.y_stride, right.x_stride, right.channel_stride};
  const Out output{t.Unwritten(p.batches * p.heads * p.rows * p.columns), p.columns};
  MultiplyHeads(t.context(), *t.kernel().gemm, p, output.data);
  t.ExpectRows(output, p.batches * p.heads * p.rows, p.columns, {}, [&](int64_t row, int64_t column) {
    const int64_t batch = row / p.rows / p.heads, head = row / p.rows % p.heads;
    double sum = 0;
    for (int64_t k = 0; k < p.depth; ++k)
      sum +=
          double{p.left.At(batch, head, row % p.rows)[k]} * p.right.At(batch, head, k)[column * right.channel_stride];
    return Trial::Expected{sum, 2e-6};
  });
}

}  // namespace

void CheckWinograd(Trial& t) {
  const auto span = [&] { return Span{3, 1, 1, t.Between(0, 2), t.Between(0, 1)}; };
  const Window window{span(), span()};
  const bool is_large = t.OneIn(4);
  const int64_t channels = is_large ? 16 : 16 * t.Between(1, 2), outputs = is_large ? 16 : 16 * t.Between(1, 5);
  const Image input = is_large ? t.AnyImage(1, t.Between(17, 21), t.Between(19, 23), channels)
                               : t.AnyImage(t.Between(1, 2), t.Between(3, 5), t.Between(3, 6), channels);
  t.Describe("Winograd's convolution", {input.images, input.height, input.width, channels, outputs});
  const float unusual[] = {0, 0, -9999, 1e30f, INFINITY, NAN};
  const float* spoilt = input.Pixel(0, t.Between(0, input.height - 1), t.Between(0, input.width - 1));
  const bool is_narrow = t.kernel().precision != Precision::kFp32;
  // Beside a huge number, one scale leaves the others no digits.
  const float number = unusual[is_narrow ? 5 * t.Between(0, 1) : t.Between(0, 5)];
  const_cast<float*>(spoilt)[t.Between(0, channels - 1) * input.channel_stride] = number;
  const Image filters = t.AnyImage(outputs, 3, 3, channels, 0.2f);
  const float* bias = t.Numbers(outputs);
  const Kernel& gemm = t.kernel().gemm ? t.kernel() : *Select(Operation::kGemm);
  const Weights direct(t.context(), *gemm.gemm, filters, bias, 1);
  const int64_t pixels = input.images * window.y.Outputs(input.height) * window.x.Outputs(input.width);
  const Out output = t.AnyOutput(pixels, outputs);
  const Epilogue epilogue = t.AnyEpilogue(pixels, outputs);
  Winograd(t.context(), direct, is_narrow || t.OneIn(2) ? 2 : 4).Convolve(t.context(), input, window, output, epilogue);
  t.ExpectRows(output, pixels, outputs, epilogue, [&](int64_t pixel, int64_t filter) {
    const Sum sum = SumAt(input, window, filters, 1, pixel, filter);
    if (is_narrow) return Trial::Expected{sum.value + bias[filter], RoundingOf(t.kernel()) * std::sqrt(channels) / 2};
    return Trial::Expected{sum.value + bias[filter],
                           5e-5 + (std::isfinite(sum.value) ? 3e-6 * std::sqrt(sum.squares) : 0)};
  });
}

std::vector<Case> GemmCases(const Kernel& kernel) {
  std::vector<Case> cases{CheckLinear,           CheckMatrixVector,         CheckConvolution, CheckLongRows,
                          CheckNanStaysInItsRow, CheckInfinityKeepsItsSign, CheckRecurrence,  CheckSmallDeepImage};
  if (kernel.precision == Precision::kFp32)
    cases.insert(cases.end(), {CheckAttention, CheckHeadProducts, CheckWinograd});
  if (kernel.gemm->number_bytes == 2) cases.push_back(CheckWinograd);
  const std::vector<Case> narrow = NarrowCases(kernel);
  cases.insert(cases.end(), narrow.begin(), narrow.end());
  return cases;
}

}  // namespace torchrun::kernels
