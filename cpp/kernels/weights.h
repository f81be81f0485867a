// The right side of a GEMM, packed once as a micro-kernel reads it.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/image.h"

namespace torchrun::kernels {

// For each group, the panels of a depth x columns matrix. Only the last panel can be narrower than the kernel's.
struct Panels {
  const GemmKernel* kernel;
  int64_t groups, depth, columns, padded_columns;
  char* data = nullptr;
  // padded_columns of each for each group, or none.
  const float *bias = nullptr, *scales = nullptr, *sums = nullptr;

  static Panels Of(const GemmKernel& kernel, int64_t groups, int64_t depth, int64_t columns) {
    return {&kernel, groups, depth, columns, RoundUp(columns, kernel.column_multiple)};
  }

  int64_t bytes() const { return groups * padded_columns * depth * kernel->number_bytes + kPanelSlack; }
  int64_t WidthAt(int64_t column) const { return std::min<int64_t>(kernel->panel_columns, padded_columns - column); }
  // `column` is a panel's first.
  char* At(int64_t group, int64_t column, int64_t k) const {
    return data + ((group * padded_columns + column) * depth + k * WidthAt(column)) * kernel->number_bytes;
  }
};

// For a kernel of floats, and one group.
void PackMatrix(const Context& context, const float* matrix, int64_t depth_stride, int64_t column_stride,
                const Panels& to);

class Weights {
 public:
  // Each image of `filters` makes one output channel. `scales`, where they were quantised already, has each filter's.
  Weights(const Context& context, const GemmKernel& kernel, const Image& filters, const float* bias, int64_t groups,
          const float* scales = nullptr);
  // Takes panels that are packed already, and `signs()` as they were. They must outlive it.
  Weights(const Panels& panels, int64_t channels, std::string_view signs);
  Weights(Weights&&) = default;

  const Panels& panels() const { return panels_; }
  const GemmKernel& kernel() const { return *panels_.kernel; }
  int64_t outputs() const { return panels_.groups * panels_.columns; }
  int64_t inputs() const { return panels_.groups * channels_; }
  // Of one group.
  int64_t channels() const { return channels_; }
  int64_t padded_channels() const { return padded_channels_; }
  // Of the int8 weights that are 0, filter by filter, in two bits each: 1 if it was above 0, and 2 if below.
  std::string_view signs() const { return signs_; }
  // Only weights that were quantised elsewhere can be too large for a kernel.
  bool WouldOverflow() const;

  // The numbers that they stand for, as [filter][tap][channel]. One that was rounded to 0 keeps its sign, which decides
  // its product with an infinity.
  Floats Unpack(const Context& context) const;
  // The same of one filter with one tap, without those signs.
  void UnpackFilter(const Context& context, int64_t filter, float* to) const;
  Floats UnpackBias(const Context& context) const;
  // The same numbers, for a kernel of floats.
  Weights Repacked(const Context& context, const GemmKernel& kernel) const;

 private:
  void PackPanel(const Context& context, const Image& filters, const float* scales, int64_t group, int64_t column,
                 float* scratch, std::vector<uint8_t>& signs);
  template <typename FromByte>
  float* ReadFilter(int64_t number, const FromByte& from_byte, float* padded, float* to) const;
  int64_t PanelNumber(int64_t group, int64_t column) const;

  int64_t channels_, padded_channels_;
  Panels panels_;
  Memory memory_;
  std::vector<float> bias_, scales_, sums_;
  std::vector<char> own_signs_;
  std::string_view signs_;
};

}  // namespace torchrun::kernels
