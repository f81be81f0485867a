#pragma once

#include <unordered_map>

#include "lowering/model/graph_walk.h"
#include "reader/program.h"

namespace torchrun {

// As a .pt2 records them, with symbolic sizes.
using RecordedTypes = std::unordered_map<const Value*, const exported::TensorType*>;

// run_decompositions() takes linear layers and attention apart. This puts them back together, which takes those sizes.
void Recompose(const GraphPtr& graph, RecordedTypes types);

}  // namespace torchrun
