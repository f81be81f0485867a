// One direction of one layer of an LSTM, a GRU or a plain RNN, with PyTorch's order of gates.
#pragma once

#include "kernels/convolution.h"

namespace torchrun::kernels {

enum class Cell { kLstm, kGru, kTanh, kRelu };

constexpr int64_t GatesOf(Cell cell) { return cell == Cell::kLstm ? 4 : cell == Cell::kGru ? 3 : 1; }

struct Recurrence {
  Cell cell;
  const Weights &input, &hidden;
  const Weights* projection = nullptr;
  Quantisation quantisation = {};

  int64_t cell_size() const { return hidden.outputs() / GatesOf(cell); }
  int64_t output_size() const { return hidden.inputs(); }
};

// The rows of the input and the output that make one time step.
// Sequences are sorted, longest first, and `count` still run.
struct TimeStep {
  int64_t first, count;
};

struct Sequences {
  In input;
  Out output;
  int64_t rows;
  int64_t spacing;  // between the rows of one step
  const TimeStep* steps;
  int64_t length;  // in steps
  bool backwards;
  float *hidden, *cells;  // the state, with a row for each sequence; only an LSTM has cells
};

void Recur(const Context& context, const Recurrence& layer, const Sequences& sequences);

}  // namespace torchrun::kernels
