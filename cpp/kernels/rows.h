// Operators that pass over their input once or twice.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

// [outer][row][column], with adjacent columns. A stride of 0 repeats.
struct Stacked {
  const float* data = nullptr;
  int64_t outer_stride = 0, row_stride = 0;
};

// activation(input * factor + addend), where `factor` and `addend` may have no data.
struct Elementwise {
  int64_t outer, rows, columns;
  Stacked input, factor = {}, addend = {};
  Activation activation = {};
};

// Outputs are dense.
void Map(const Context& context, const Elementwise& operation, float* output);
// False if a row's variance is not finite. The answer then depends on the order of the sums.
bool LayerNorm(const Context& context, In input, int64_t rows, int64_t columns, const float* weight, const float* bias,
               float epsilon, float* output);
// Along the middle axis of a dense [outer][count][inner].
void Softmax(const Context& context, const float* input, int64_t outer, int64_t count, int64_t inner, float* output);

// Between floats and libtorch's quint8.
void Quantise(const Context& context, const float* input, int64_t count, float scale, int zero_point, uint8_t* output);
void Dequantise(const Context& context, const uint8_t* input, int64_t count, float scale, int zero_point,
                float* output);

}  // namespace torchrun::kernels
