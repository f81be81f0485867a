#include "kernels/group_weights.h"

#include <cmath>
#include <cstring>

namespace torchrun::kernels {
namespace {

constexpr int64_t kBytesInLine = 4 * kPanelColumns;

}  // namespace

GroupWeights::GroupWeights(const Context& context, int bits, const QuantisedFilters& filters, const float* bias)
    : panels_{filters.inputs, filters.outputs,
              GroupPanels::LayoutOf(bits, filters.inputs, filters.groups, filters.zero_points), LeastBytes::kNone},
      memory_(context.allocate(panels_.bytes())),
      bias_(panels_.panels() * kPanelColumns),
      filter_sums_(bias_.size()) {
  panels_.data = static_cast<const uint8_t*>(memory_.get());
  panels_.bias = bias_.data();
  panels_.filter_sums = filter_sums_.data();
  if (bias) std::copy_n(bias, filters.outputs, bias_.begin());
  const auto fits = [](float zero_point) { return std::abs(zero_point) < 120 && zero_point == std::rint(zero_point); };
  panels_.layout.zero_points_fit =
      filters.zero_points &&
      std::all_of(filters.zero_points, filters.zero_points + filters.outputs * filters.groups, fits);
  std::vector<LeastBytes> least_bytes(filters.outputs);
  ForEachBlock(context, {filters.outputs, kPanelColumns}, {1}, filters.inputs * filters.outputs * kWorkPerNumber,
               [&](Range own, Range) {
                 for (int64_t filter = own.begin; filter < own.end; ++filter)
                   least_bytes[filter] = PackFilter(filters, filter);
               });
  panels_.least_bytes = *std::max_element(least_bytes.begin(), least_bytes.end());
}

LeastBytes GroupWeights::PackFilter(const QuantisedFilters& filters, int64_t filter) {
  const GroupLayout& layout = panels_.layout;
  uint8_t* line = const_cast<uint8_t*>(panels_.At(filter / kPanelColumns));
  if (filter % kPanelColumns == 0) std::memset(line, 0, layout.panel_bytes());
  line += filter % kPanelColumns * 4;
  const int64_t depth = filters.inputs / filters.groups;
  bool has_least = false, has_pair = false;
  double filter_sum = 0;
  for (int64_t group = 0; group < filters.groups; ++group) {
    const float scale = filters.scales[filter * filters.groups + group];
    const float zero_point = filters.zero_points ? filters.zero_points[filter * filters.groups + group] : 0;
    std::memcpy(line, &scale, sizeof scale);
    if (layout.has_zero_points) std::memcpy(line + kBytesInLine, &zero_point, sizeof zero_point);
    line += layout.header_bytes();
    const int8_t* const numbers = At(filters.numbers, filter, group * depth).data;
    int sum = 0;
    for (int64_t first = 0; first < layout.group_depth; first += 8, line += kBytesInLine * layout.bits / 4) {
      int8_t eight[8] = {};
      if (first < depth) std::copy_n(numbers + first, std::min<int64_t>(8, depth - first), eight);
      for (int k = 0; k < 4; ++k) {
        const int8_t earlier = eight[k], later = eight[k + 4];
        sum += earlier + later;
        has_least |= earlier == INT8_MIN || later == INT8_MIN;
        has_pair |= earlier == INT8_MIN && later == INT8_MIN;
        line[k] = layout.bits == 4 ? (earlier & 15) | (later & 15) << 4 : earlier;
        if (layout.bits == 8) line[kBytesInLine + k] = later;
      }
    }
    filter_sum += (sum - double{zero_point} * depth) * scale;
  }
  filter_sums_[filter] = filter_sum;
  return has_pair ? LeastBytes::kPaired : has_least ? LeastBytes::kApart : LeastBytes::kNone;
}

void GroupWeights::UnpackFilter(int64_t filter, float* to) const {
  const GroupLayout& layout = panels_.layout;
  const uint8_t* group = panels_.At(filter / kPanelColumns) + filter % kPanelColumns * 4;
  const int64_t depth = panels_.inputs / layout.groups;
  for (const float* const end = to + panels_.inputs; to != end; group += layout.group_bytes()) {
    float scale, zero_point = 0;
    std::memcpy(&scale, group, sizeof scale);
    if (layout.has_zero_points) std::memcpy(&zero_point, group + kBytesInLine, sizeof zero_point);
    const uint8_t* const lines = group + layout.header_bytes();
    for (int64_t k = 0; k < depth; ++k) {
      const int number = layout.bits == 8 ? static_cast<int8_t>(lines[k / 4 * kBytesInLine + k % 4])
                                          : ((lines[k / 8 * kBytesInLine + k % 4] >> (k & 4) & 15) ^ 8) - 8;
      *to++ = (number - zero_point) * scale;
    }
  }
}

}  // namespace torchrun::kernels
