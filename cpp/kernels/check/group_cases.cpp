#include <cmath>

#include "kernels/check/trial.h"
#include "kernels/group_gemm.h"

namespace torchrun::kernels {
namespace {

class GroupLayer {
 public:
  explicit GroupLayer(Trial& t)
      : groups(t.OneIn(2) ? 1 : t.Between(2, 4)),
        depth(groups == 1 ? t.Between(1, 200) : groups * kGroupUnit * t.Between(1, 5)),
        columns(t.Between(1, 70)),
        numbers_(columns * depth),
        scales_(t.Numbers(columns * groups)),
        zero_points_(t.OneIn(2) ? t.Numbers(columns * groups, 8) : nullptr),
        bias_(t.OneIn(4) ? nullptr : t.Numbers(columns)) {
    const int bits = FactsOf(t.kernel().precision).weight_bits, highest = (1 << (bits - 1)) - 1;
    for (int8_t& number : numbers_) number = t.Between(-highest, highest);
    // None, a few or many of the least number, which some instructions cannot take.
    for (int64_t left = t.OneIn(3) ? 0 : t.OneIn(2) ? 3 : columns * depth; left > 0; --left)
      numbers_[t.Between(0, columns * depth - 1)] = -highest - 1;
    if (zero_points_ && t.OneIn(2))
      std::transform(zero_points_, zero_points_ + columns * groups, zero_points_,
                     [](float x) { return std::round(x); });
    weights.emplace(t.context(), bits,
                    QuantisedFilters{{numbers_.data(), depth}, columns, depth, groups, scales_, zero_points_}, bias_);
  }

  float Weight(int64_t column, int64_t k) const {
    const int64_t group = column * groups + k / (depth / groups);
    return (numbers_[column * depth + k] - (zero_points_ ? zero_points_[group] : 0)) * scales_[group];
  }

  Trial::Expected Output(const float* row, int64_t column) const {
    double sum = bias_ ? bias_[column] : 0, peak = 0, size = 0;
    for (int64_t k = 0; k < depth; ++k) {
      sum += double{row[k]} * Weight(column, k);
      size += std::abs(Weight(column, k)) + 8;
      if (std::isfinite(row[k])) peak = std::max<double>(peak, std::abs(row[k]));
    }
    return {sum, 5e-7 * (peak * size + 1)};
  }

  const int64_t groups, depth, columns;
  std::optional<GroupWeights> weights;

 private:
  std::vector<int8_t> numbers_;
  float *const scales_, *const zero_points_, *const bias_;
};

int64_t AnyRowCount(Trial& t) {
  return t.OneIn(8) ? t.Between(97, 110) : t.OneIn(2) ? t.Between(1, 4) : t.Between(5, 40);
}

void CheckGroupPacking(Trial& t) {
  const GroupLayer layer(t);
  t.Describe("weights in groups", {layer.columns, layer.depth, layer.groups});
  float* const filter = t.Unwritten(layer.depth);
  for (int64_t column = 0; column < layer.columns; ++column) {
    layer.weights->UnpackFilter(column, filter);
    for (int64_t k = 0; k < layer.depth; ++k) t.Expect(filter[k], layer.Weight(column, k), 0);
  }
}

void CheckFloatsByGroups(Trial& t) {
  const GroupLayer layer(t);
  const int64_t rows = AnyRowCount(t), stride = layer.depth + 1;
  t.Describe("floats by weights in groups", {rows, layer.depth, layer.columns, layer.groups});
  float* const input = t.Numbers((rows - 1) * stride + layer.depth);
  const float unusual[] = {1, -2, 0x1.fffffep0, INFINITY, -INFINITY, NAN};
  input[t.Between(0, rows - 1) * stride + t.Between(0, layer.depth - 1)] = unusual[t.Between(0, 5)];
  const Out output = t.AnyOutput(rows, layer.columns);
  const Epilogue epilogue = t.AnyEpilogue(rows, layer.columns);
  Linear(t.context(), *t.kernel().blocks, {input, stride}, rows, std::nullopt, *layer.weights, output, epilogue);
  t.ExpectRows(output, rows, layer.columns, epilogue,
               [&](int64_t row, int64_t column) { return layer.Output(input + row * stride, column); });
}

// Each row has both ends of a grid that is known, and its other numbers lie near that grid's.
void CheckRoundedRowsByGroups(Trial& t) {
  const GroupLayer layer(t);
  const int64_t rows = AnyRowCount(t), depth = layer.depth;
  if (depth < 2) return;
  const auto rule = static_cast<OwnGrid::Rule>(t.Between(0, OwnGrid::kNudged));
  const bool is_symmetric = rule == OwnGrid::kSymmetric;
  const int low = t.OneIn(2) ? -128 : 0;
  const OwnGrid grid{rule, t.OneIn(2), is_symmetric ? 127.f : 255.f, 1e-9, low, low + 255};
  t.Describe("rounded rows by weights in groups", {rows, depth, layer.columns, layer.groups, rule, low});
  float *const input = t.Numbers(rows * depth, 0.4), *const rounded = t.Unwritten(rows * depth), scale = 0;
  for (int64_t row = 0, least = 0; row < rows; ++row) {
    if (grid.is_per_row || !row) {
      scale = std::ldexp(1, -t.Between(6, 9));
      least = is_symmetric ? -127 : -t.Between(0, 255);
    }
    const int64_t greatest = is_symmetric ? 127 : least + 255;
    for (int64_t k = 0, at = row * depth; k < depth; ++k, ++at) {
      const int64_t steps = k == 1 ? greatest : k == 0 || t.OneIn(3) ? least : t.Between(least, greatest);
      rounded[at] = steps * scale;
      input[at] = (steps + (steps == least || steps == greatest ? 0 : input[at])) * scale;
    }
  }
  if (const int64_t row = t.Between(0, rows - 1); t.OneIn(4)) {
    input[row * depth + t.Between(0, depth - 1)] = t.OneIn(2) ? NAN : -INFINITY;
    std::fill_n(grid.is_per_row ? rounded + row * depth : rounded, grid.is_per_row ? depth : rows * depth, NAN);
  }
  const Out output = t.AnyOutput(rows, layer.columns);
  const Epilogue epilogue = t.AnyEpilogue(rows, layer.columns);
  Linear(t.context(), *t.kernel().blocks, {input, depth}, rows, grid, *layer.weights, output, epilogue);
  t.ExpectRows(output, rows, layer.columns, epilogue,
               [&](int64_t row, int64_t column) { return layer.Output(rounded + row * depth, column); });
}

}  // namespace

std::vector<Case> GroupCases() { return {CheckGroupPacking, CheckFloatsByGroups, CheckRoundedRowsByGroups}; }

}  // namespace torchrun::kernels
