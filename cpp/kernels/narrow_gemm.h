// A GEMM whose output stays in its kernel's numbers.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

// `gemm.output` is not used. Where `residual` is not null, it takes the place of the epilogue's. `output` must have its
// scale, and gets its peak.
void MultiplyToNarrow(const Context& context, const Gemm& gemm, const Narrow* residual, Narrow& output);

}  // namespace torchrun::kernels
