// A linear layer whose weights were quantised in PyTorch.
#pragma once

#include <optional>

#include "kernels/gemm.h"
#include "kernels/group_weights.h"
#include "kernels/own_grid.h"
#include "kernels/table.h"

namespace torchrun::kernels {

// The best kernel of blocks that has one for groups, in int8 or int4. Null on an x86 CPU without AVX2.
const Kernel* SelectForGroups(Precision precision);

// With a grid, the input is rounded to it first. Without one, the answer is that of fp32.
void Linear(const Context& context, const BlockKernel& kernel, In input, int64_t rows,
            const std::optional<OwnGrid>& grid, const GroupWeights& weights, Out output, const Epilogue& epilogue = {});

}  // namespace torchrun::kernels
