#pragma once

#include "reader/program.h"

namespace torchrun::exported {

// run_decompositions() takes layers apart. This puts back together those that have kernels, which takes the shapes
// that only the file records.
void Recompose(Graph& graph);

}  // namespace torchrun::exported
