// A linear layer's weights as PyTorch quantised them: in 8 or 4 bits, with a scale and perhaps a zero point for each
// group of a filter. Nothing is rounded again. Every CPU reads this one layout.
#pragma once

#include <vector>

#include "kernels/group_strips.h"
#include "kernels/tasks.h"

namespace torchrun::kernels {

constexpr int64_t kMostGroupDepth = 1 << 15;  // whose sums fit 32 bits

// weight = (number - zero point) * scale
struct QuantisedFilters {
  Strided<const int8_t> numbers;
  int64_t outputs, inputs, groups;
  const float *scales, *zero_points;  // [filter][group]; the second may be null
};

struct GroupPanels {
  int64_t inputs, outputs;
  GroupLayout layout;
  LeastBytes least_bytes;
  const uint8_t* data = nullptr;
  const float *bias = nullptr, *filter_sums = nullptr;  // padded to whole panels

  // Whether filters can be cut into so many groups. Only a single one is padded.
  static bool Suit(int64_t inputs, int64_t groups) {
    return inputs % groups == 0 && inputs / groups <= kMostGroupDepth &&
           (groups == 1 || inputs / groups % kGroupUnit == 0);
  }
  static GroupLayout LayoutOf(int bits, int64_t inputs, int64_t groups, bool has_zero_points) {
    return {bits, groups, RoundUp(inputs / groups, kGroupUnit), has_zero_points};
  }

  int64_t panels() const { return DivideUp(outputs, kPanelColumns); }
  int64_t bytes() const { return panels() * layout.panel_bytes(); }
  const uint8_t* At(int64_t panel) const { return data + panel * layout.panel_bytes(); }
};

class GroupWeights {
 public:
  // The numbers must fit `bits`.
  GroupWeights(const Context& context, int bits, const QuantisedFilters& filters, const float* bias);
  // They must outlive it.
  explicit GroupWeights(const GroupPanels& panels) : panels_(panels) {}
  GroupWeights(GroupWeights&&) = default;

  const GroupPanels& panels() const { return panels_; }
  // The numbers that one filter stands for.
  void UnpackFilter(int64_t filter, float* to) const;

 private:
  LeastBytes PackFilter(const QuantisedFilters& filters, int64_t filter);

  GroupPanels panels_;
  Memory memory_;
  std::vector<float> bias_, filter_sums_;
};

}  // namespace torchrun::kernels
