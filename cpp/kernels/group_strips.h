// The contract of the micro-kernels for weights that were quantised in PyTorch, as strips.h is that of the others.
#pragma once

#include "kernels/strips.h"

namespace torchrun::kernels {

constexpr int kGroupUnit = 16;  // a group's length is a multiple of this
// A float is split into so many bytes, each a row of its own. They hold 23 bits of the row's largest number.
constexpr int kPartsOfFloat = 3, kHighestSplit = 1 << 22;
constexpr int kMostGroupRows = 24;    // in a strip
constexpr int kMostUnpairedRows = 3;  // a strip with no more is multiplied row by row, even where a kernel pairs rows

// kPanelColumns filters, group after group. A group has their scales as fp32, any zero points likewise, and then
// lines as a block has them. Its numbers are in two's complement.
struct GroupLayout {
  int bits;
  int64_t groups, group_depth;
  bool has_zero_points;
  bool zero_points_fit = false;  // they are whole, and a number of 4 bits less one of them is from -127 to 127

  // Of a panel in 4 bits, once it is unpacked. Zero points that fit are subtracted by then.
  constexpr GroupLayout Unpacked() const { return {8, groups, group_depth, has_zero_points && !zero_points_fit}; }
  constexpr int64_t header_bytes() const { return (1 + has_zero_points) * kPanelColumns * sizeof(float); }
  constexpr int64_t line_bytes() const { return kPanelColumns * group_depth * bits / 8; }
  constexpr int64_t group_bytes() const { return header_bytes() + line_bytes(); }
  constexpr int64_t panel_bytes() const { return groups * group_bytes(); }
};

// The way back from a row's bytes: x = (number - zero_point) * scale
struct RowGrid {
  float scale;  // NaN where a NaN or an infinity leaves none to choose
  int zero_point;
};

// output = bias + left x panel
struct GroupStrip {
  const LeftBlock* left;      // as in a BlockStrip, but only their numbers count
  const int32_t* group_sums;  // of the first group of each row of bytes, then of the second, and so on
  int64_t row_count;          // of bytes
  int parts;                  // 1, or kPartsOfFloat: so many rows of bytes, the highest first, make one of the output
  const RowGrid* grids;       // for each row of the output
  GroupLayout layout;
  const uint8_t* panel;
  const float *bias, *filter_sums;
  Out output;
};

// Where weights have the byte -128, which not every instruction can multiply.
enum class LeastBytes { kNone, kApart, kPaired /* in two lines that are multiplied together */ };

struct GroupKernel {
  void (*multiply)(const GroupStrip&);
  // Rounds a block times `factor`, and stores the bytes of those numbers in kPartsOfFloat blocks.
  void (*split)(const float* from, float factor, LeftBlock* to);
  // From a panel in 4 bits to one in the unpacked layout.
  void (*unpack)(const GroupLayout& layout, const uint8_t* panel, uint8_t* to);
  // The floats that some columns stand for, in a row for each number of the depth.
  void (*widen)(const GroupLayout& layout, const uint8_t* panel, Range columns, Out to);
  const GroupKernel* in_bytes;  // for what `unpack` gives; null in 8 bits
  LeastBytes takes;
  bool outruns_floats;  // by so much that the parts of floats are faster than the floats
  bool needs_sums;      // even without zero points
};

}  // namespace torchrun::kernels
