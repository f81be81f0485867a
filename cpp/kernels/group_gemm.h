// A linear layer whose weights were quantised in PyTorch.
#pragma once

#include <optional>

#include "kernels/gemm.h"
#include "kernels/group_weights.h"
#include "kernels/own_grid.h"

namespace torchrun::kernels {

// With a grid, the input is rounded to it first. Without one, the answer is that of fp32.
void Linear(const Context& context, const BlockKernel& kernel, In input, int64_t rows,
            const std::optional<OwnGrid>& grid, const GroupWeights& weights, Out output, const Epilogue& epilogue = {});

}  // namespace torchrun::kernels
