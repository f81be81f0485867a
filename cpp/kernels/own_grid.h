// Dynamic quantisation as a model spells it: the 8-bit grid that a tensor, or each of its rows, gets from its extremes.
#pragma once

#include "kernels/group_strips.h"
#include "kernels/tasks.h"

namespace torchrun::kernels {

struct OwnGrid {
  enum Rule {
    kSymmetric,  // the scale is the peak over `levels`, and the zero point is in the middle
    kAffine,     // the scale is the range over `levels`, and the least number becomes `low`
    kNudged,     // XNNPACK's: the same scale, a zero point from either end, and numbers that are rounded as doubles
  };

  Rule rule = kSymmetric;
  bool is_per_row = false;
  float levels = 1, least_scale = 0;
  int low = 0, high = 0;

  int middle() const { return (low + high + 1) / 2; }
  // Whether the numbers fit a byte, with a sign or without.
  bool IsValid() const { return low >= -128 && low <= 0 && low < high && high <= (low ? 127 : 255) && levels >= 1; }
};

// One for each row.
Array<RowGrid> ChooseGrids(const Context& context, const OwnGrid& grid, In input, int64_t rows, int64_t columns);
// Stores the low byte of each number plus `shift`.
void RoundToGrid(const Context& context, const OwnGrid& grid, RowGrid own, const float* from, int64_t count, int shift,
                 void* to);
// The floats that the rounded rows stand for, side by side.
void PutOnOwnGrid(const Context& context, const OwnGrid& grid, In input, int64_t rows, int64_t columns, float* to);

}  // namespace torchrun::kernels
