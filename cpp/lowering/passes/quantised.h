// The weights and the roundings of a model that was quantised in PyTorch, in its frozen graph.
#pragma once

#include "lowering/passes/weight.h"

namespace torchrun {

// libtorch would fold a layer's dequantised weight into float32. While it simplifies the graph, each is an input.
class QuantisedWeights {
 public:
  explicit QuantisedWeights(const GraphPtr& graph);
  // Puts a deferred Weight in the place of each of those inputs.
  void Restore();

 private:
  const GraphPtr graph_;
  std::vector<Weight> weights_;
};

// Drops each on_grid of what is on that grid, and gives each linear layer an on_own_grid of its own to take in.
void TidyRoundings(const GraphPtr& graph);

// Whether it rounds activations to a grid and goes on with them. A last digit can then tip a rounding.
bool RoundsActivations(const GraphPtr& graph);

}  // namespace torchrun
