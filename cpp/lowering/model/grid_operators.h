// A quantise and its dequantise, as one pure operator from float32 to float32:
//
//   torchrun::on_grid(Tensor x, float scale, int zero_point, int low, int high)
//   torchrun::on_own_grid(Tensor x, ...), with the fields of a kernels::OwnGrid
#pragma once

#include "kernels/own_grid.h"
#include "lowering/model/graph_walk.h"

namespace torchrun {

constexpr char kOnGrid[] = "torchrun::on_grid", kOnOwnGrid[] = "torchrun::on_own_grid";

void RegisterGridOperators();

// At the graph's insertion point.
Value* InsertOnOwnGrid(Value* x, const kernels::OwnGrid& grid);
// Nothing for any other node, and for null.
std::optional<kernels::OwnGrid> OwnGridOf(const Node* node);

}  // namespace torchrun
