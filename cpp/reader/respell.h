#pragma once

#include "reader/program.h"

namespace torchrun::exported {

// run_decompositions() spells some operators as others that differ only by results which nothing uses, and which an
// older libtorch may lack. This gives each its usual name again.
void Respell(Graph& graph);

}  // namespace torchrun::exported
