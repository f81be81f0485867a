// A linear layer whose weights have a scale for each block. So does its input, which is rounded to 8 bits.
#pragma once

#include "kernels/block_weights.h"

namespace torchrun::kernels {

// Applies the whole epilogue to these rows and columns of the output.
void FinishBlock(const Context& context, const Epilogue& epilogue, Out output, Range rows, Range columns);

// A row with a NaN or an infinity is multiplied in fp32, by the numbers that the weights stand for.
void Linear(const Context& context, const BlockKernel& kernel, In input, int64_t rows, const BlockWeights& weights,
            Out output, const Epilogue& epilogue = {});

}  // namespace torchrun::kernels
