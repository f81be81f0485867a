// LSTMs, GRUs and plain RNNs: stacked, in both directions, projected, on packed sequences, and as cells.
// The inputs are the sequence, the state, and a packed sequence's batch sizes or None.
#pragma once

#include "kernels/recurrent.h"
#include "plan/kind.h"

namespace torchrun::plan {

struct RecurrentLayer {
  struct Direction {
    std::shared_ptr<const PackedWeights> input, hidden, projection;  // the last may be null
    kernels::Quantisation quantisation;
  };

  kernels::Cell cell;
  bool is_single_step = false, is_batch_first = false;
  int64_t directions = 1;
  int64_t inputs = 0, cell_size = 0, output_size = 0;
  std::vector<Direction> parts = {};  // by layer, then by direction
};

KindPtr Recurrent(RecurrentLayer layer);

}  // namespace torchrun::plan
