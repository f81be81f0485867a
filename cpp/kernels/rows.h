// Operators that pass over their input once or twice.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

constexpr int kMostAxes = 8;

// Numbers in any layout. A stride of 0 repeats.
struct Spread {
  const float* data = nullptr;
  int64_t strides[kMostAxes] = {};
};

// activation(input * factor + addend), where `factor` and `addend` may have no data.
// The axes are in the output's order, from the innermost in memory.
struct Elementwise {
  int rank = 0;
  int64_t sizes[kMostAxes] = {}, output_strides[kMostAxes] = {};
  Spread input = {}, factor = {}, addend = {};
  Activation activation = {};
};

void Map(const Context& context, const Elementwise& operation, float* output);
// These outputs are dense.
void LayerNorm(const Context& context, In input, int64_t rows, int64_t columns, const float* weight, const float* bias,
               float epsilon, float* output);
// The weight may be null.
void RmsNorm(const Context& context, In input, int64_t rows, int64_t columns, const float* weight, float epsilon,
             float* output);
// activation(gates) * values
void Gate(const Context& context, In gates, In values, int64_t rows, int64_t columns, const Activation& activation,
          float* output);
// Along the middle axis of a dense [outer][count][inner].
void Softmax(const Context& context, const float* input, int64_t outer, int64_t count, int64_t inner, float* output);

// Between floats and libtorch's quint8.
void Quantise(const Context& context, const float* input, int64_t count, float scale, int zero_point, uint8_t* output);
void Dequantise(const Context& context, const uint8_t* input, int64_t count, float scale, int zero_point,
                float* output);

}  // namespace torchrun::kernels
