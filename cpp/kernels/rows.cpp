#include "kernels/rows.h"

#include <atomic>
#include <utility>

namespace torchrun::kernels {
namespace {

constexpr int64_t kNumbersInL1 = 4096, kRowUnit = 64;

template <typename Work>
void ForEachRow(const Context& context, int64_t rows, int64_t work, const Work& task) {
  ForEachBlock(context, {rows}, {1}, work, [&](Range own, Range) {
    for (int64_t row = own.begin; row < own.end; ++row) task(row);
  });
}

}  // namespace

void Map(const Context& context, const Elementwise& e, float* output) {
  const VectorKernels& vectors = *context.vectors;
  const int64_t all_rows = e.outer * e.rows;
  // A block goes through up to three passes, and stays in L1 between them.
  const Axis row_axis{all_rows, 1, std::max<int64_t>(1, kNumbersInL1 / e.columns), e.columns};
  ForEachBlock(context, row_axis, {e.columns, kRowUnit, kNumbersInL1}, all_rows * e.columns * kWorkPerNumber,
               [&](Range own, Range columns) {
                 for (int64_t first = own.begin, rows; first < own.end; first += rows) {
                   const int64_t outer = first / e.rows, row = first % e.rows, width = Size(columns);
                   rows = std::min(own.end - first, e.rows - row);
                   const auto block = [&](const Stacked& x) {
                     return At(In{x.data + outer * x.outer_stride, x.row_stride}, row, columns.begin);
                   };
                   const Out y = At(Out{output, e.columns}, first, columns.begin);
                   In x = block(e.input);
                   if (e.factor.data) vectors.multiply(std::exchange(x, AsInput(y)), block(e.factor), y, rows, width);
                   if (e.addend.data) vectors.add(std::exchange(x, AsInput(y)), block(e.addend), y, rows, width);
                   if (e.activation.kind != Activation::kNone || x.data != y.data)
                     vectors.activate(x, y, rows, width, e.activation);
                 }
               });
}

bool LayerNorm(const Context& context, In input, int64_t rows, int64_t columns, const float* weight, const float* bias,
               float epsilon, float* output) {
  std::atomic<bool> is_in_range{true};
  ForEachRow(context, rows, rows * columns * kWorkPerNumber, [&](int64_t row) {
    const float* x = input.data + row * input.stride;
    if (!context.vectors->normalise(x, weight, bias, epsilon, output + row * columns, columns)) is_in_range = false;
  });
  return is_in_range;
}

void Softmax(const Context& context, const float* input, int64_t outer, int64_t count, int64_t inner, float* output) {
  const int64_t work = 2 * outer * count * inner * kWorkPerNumber;
  if (inner == 1) {
    return ForEachRow(context, outer, work, [&](int64_t row) {
      context.vectors->softmax_row({input + row * count, output + row * count, count});
    });
  }
  ForEachBlock(context, {outer, 1, 1}, {inner, kRowUnit}, work, [&](Range one, Range columns) {
    const int64_t at = one.begin * count * inner + columns.begin;
    context.vectors->softmax_columns({input + at, inner}, {output + at, inner}, count, Size(columns));
  });
}

void Quantise(const Context& context, const float* input, int64_t count, float scale, int zero_point, uint8_t* output) {
  const Encoding encoding{1 / scale, 0.f - zero_point, 255.f - zero_point, zero_point};
  ForEachBlock(context, {count, kRowUnit}, {1}, count * kWorkPerNumber, [&](Range own, Range) {
    context.vectors->encode_bytes(input + own.begin, Size(own), encoding, output + own.begin);
  });
}

void Dequantise(const Context& context, const uint8_t* input, int64_t count, float scale, int zero_point,
                float* output) {
  ForEachBlock(context, {count, kRowUnit}, {1}, count * kWorkPerNumber, [&](Range own, Range) {
    context.vectors->decode_bytes(input + own.begin, Size(own), zero_point, scale, output + own.begin);
  });
}

}  // namespace torchrun::kernels
