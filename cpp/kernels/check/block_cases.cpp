#include <cmath>

#include "kernels/block_gemm.h"
#include "kernels/check/trial.h"

namespace torchrun::kernels {
namespace {

struct BlockLayer {
  BlockLayer(Trial& t, int64_t depth, int64_t columns)
      : filters(t.AnyImage(columns, 1, 1, depth)),
        bias(t.OneIn(4) ? nullptr : t.Numbers(columns)),
        weights(t.context(), FactsOf(t.kernel().precision).weight_bits, filters, bias),
        unpacked(t.Unwritten(columns * depth)) {
    for (int64_t column = 0; column < columns; ++column) weights.UnpackFilter(column, unpacked + column * depth);
  }

  // By the numbers that the weights stand for.
  double Output(const float* row, int64_t column) const {
    double sum = bias ? bias[column] : 0;
    for (int64_t k = 0; k < filters.channels; ++k) sum += double{row[k]} * unpacked[column * filters.channels + k];
    return sum;
  }

  const Image filters;
  const float* const bias;
  const BlockWeights weights;
  float* const unpacked;
};

void CheckPacking(Trial& t) {
  const int64_t depth = t.Between(1, 200), columns = t.Between(1, 70);
  t.Describe("the weights", {columns, depth});
  const BlockLayer layer(t, depth, columns);
  // In 8 bits, a block's 64 roundings add up when it is rotated back.
  const double tolerance = t.kernel().precision == Precision::kInt4 ? 0.25 : 0.05;
  for (int64_t at = 0; at < columns * depth; ++at)
    t.Expect(layer.unpacked[at], layer.filters.Pixel(at / depth, 0, 0)[at % depth * layer.filters.channel_stride],
             tolerance);
}

// Each block is one that 8 bits hold exactly, rotated or not, so that rounding can hide no fault.
void CheckExactBlocks(Trial& t) {
  const int64_t rows = t.OneIn(5) ? t.Between(65, 80) : t.Between(1, 19), columns = t.Between(1, 70);
  const int64_t depth = kBlockDepth * t.Between(1, 3);
  t.Describe("a linear layer in blocks", {rows, depth, columns});
  const BlockLayer layer(t, depth, columns);
  float* const input = t.Unwritten(rows * depth);
  for (float* block = input; block < input + rows * depth; block += kBlockDepth) {
    int numbers[kBlockDepth];
    for (int& number : numbers) number = t.Between(-127, 127);
    numbers[t.Between(0, kBlockDepth - 1)] = t.OneIn(2) ? 127 : -127;
    const bool is_rotated = layer.weights.panels().is_rotated;
    const float scale = std::ldexp(1, -t.Between(7, 10) - 3 * is_rotated);
    for (int k = 0; k < kBlockDepth; ++k) {
      block[k] = is_rotated ? 0 : numbers[k] * scale;
      for (int i = 0; is_rotated && i < kBlockDepth; ++i)
        block[k] += (__builtin_parity(i & k) ? -scale : scale) * numbers[i];
    }
  }
  const Out output = t.AnyOutput(rows, columns);
  const Epilogue epilogue = t.AnyEpilogue(rows, columns);
  Linear(t.context(), *t.kernel().blocks, {input, depth}, rows, layer.weights, output, epilogue);
  t.ExpectRows(output, rows, columns, epilogue, [&](int64_t row, int64_t column) {
    return Trial::Expected{layer.Output(input + row * depth, column), 2e-5};
  });
}

void CheckUnusualRows(Trial& t) {
  const int64_t rows = t.Between(1, 9), depth = t.Between(1, 200), columns = t.Between(1, 40), stride = depth + 1;
  t.Describe("a linear layer in blocks, with an unusual number", {rows, depth, columns});
  const BlockLayer layer(t, depth, columns);
  float* const input = t.Numbers((rows - 1) * stride + depth);
  const float unusual[] = {0, INFINITY, -INFINITY, NAN};
  input[t.Between(0, rows - 1) * stride + t.Between(0, depth - 1)] = unusual[t.Between(0, 3)];
  const Out output = t.AnyOutput(rows, columns);
  const Epilogue epilogue = t.AnyEpilogue(rows, columns);
  Linear(t.context(), *t.kernel().blocks, {input, stride}, rows, layer.weights, output, epilogue);
  t.ExpectRows(output, rows, columns, epilogue, [&](int64_t row, int64_t column) {
    return Trial::Expected{layer.Output(input + row * stride, column), 0.01 * std::sqrt(depth + 1)};
  });
}

}  // namespace

std::vector<Case> BlockCases(const Kernel& kernel) {
  std::vector<Case> cases = kernel.blocks->groups ? GroupCases() : std::vector<Case>();
  cases.insert(cases.end(), {CheckPacking, CheckExactBlocks, CheckUnusualRows});
  return cases;
}

}  // namespace torchrun::kernels
