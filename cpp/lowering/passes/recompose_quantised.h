#pragma once

#include <unordered_set>

#include "kernels/own_grid.h"
#include "lowering/passes/recompose.h"

namespace torchrun {

// What the importer knows of the quantising operators that it spelt out, whose inner values have no recorded types.
struct QuantisingFacts {
  // A scale and a zero point that were chosen from x.
  struct Choice {
    Value *x, *scale, *zero_point;
    Node* first;  // to read x
    kernels::OwnGrid grid;
  };

  std::vector<Choice> choices;
  std::unordered_set<const Value*> for_rows;  // scales and zero points that are shaped for each row, or for all
};

// Makes one grid operator of each quantise and dequantise, and a linear layer of each of torchao's spellings of one.
// It keeps `types` up to date.
void RecomposeQuantised(const GraphPtr& graph, RecordedTypes& types, const QuantisingFacts& facts);

}  // namespace torchrun
