#include "kernels/own_grid.h"

#include <cmath>
#include <cstring>

namespace torchrun::kernels {
namespace {

// In float32 and in PyTorch's order, since the scale's last digit decides roundings.
RowGrid GridFor(const OwnGrid& grid, Extremes extremes) {
  const float least = std::min(extremes.least, 0.f), greatest = std::max(extremes.greatest, 0.f);
  const float reach = grid.rule == OwnGrid::kSymmetric ? std::max(-least, greatest) : greatest - least;
  const float scale = std::max(reach / grid.levels, grid.least_scale), low = grid.low, high = grid.high;
  if (std::isnan(least) || std::isnan(greatest) || !std::isfinite(scale) || !(scale > 0)) return {NAN, 0};
  if (grid.rule == OwnGrid::kSymmetric) return {scale, grid.middle()};
  const float below = least / scale, above = greatest / scale;
  const float zero_point = grid.rule == OwnGrid::kAffine        ? low - std::nearbyint(below)
                           : (low + below) + (high + above) > 0 ? low - below
                                                                : high - above;
  return {scale, static_cast<int>(std::nearbyint(std::clamp(zero_point, low, high)))};
}

}  // namespace

Array<RowGrid> ChooseGrids(const Context& context, const OwnGrid& grid, In input, int64_t rows, int64_t columns) {
  const Array<Extremes> extremes(context, rows);
  Array<RowGrid> grids(context, rows);
  ForEachBlock(context, {rows}, {1}, rows * columns * kWorkPerNumber / 4, [&](Range own, Range) {
    for (int64_t row = own.begin; row < own.end; ++row) {
      extremes[row] = context.vectors->extremes(At(input, row, 0).data, columns);
      if (grid.is_per_row) grids[row] = GridFor(grid, extremes[row]);
    }
  });
  if (grid.is_per_row) return grids;
  Extremes whole{};
  for (int64_t row = 0; row < rows; ++row) {
    const auto [least, greatest] = extremes[row];
    whole.least = std::isnan(least) || std::isnan(greatest) ? NAN : std::min(whole.least, least);
    whole.greatest = std::max(whole.greatest, greatest);
  }
  std::fill_n(grids.data(), rows, GridFor(grid, whole));
  return grids;
}

void RoundToGrid(const Context& context, const OwnGrid& grid, RowGrid own, const float* from, int64_t count, int shift,
                 void* to) {
  if (std::isnan(own.scale)) return void(std::memset(to, 0, count));
  if (grid.rule != OwnGrid::kNudged) {
    const float low = grid.low - own.zero_point, high = grid.high - own.zero_point;
    return context.vectors->encode_bytes(from, count, {1 / own.scale, low, high, own.zero_point + shift}, to);
  }
  constexpr double kDoubleRounder = 0x1.8p52;
  const double factor = 1.0 / own.scale, zero_point = own.zero_point;
  const int low = grid.low, high = grid.high;
  for (int64_t i = 0; i < count; ++i) {
    const double steps = from[i] * factor + zero_point;
    static_cast<uint8_t*>(to)[i] = std::clamp<int>(steps + kDoubleRounder - kDoubleRounder, low, high) + shift;
  }
}

void PutOnOwnGrid(const Context& context, const OwnGrid& grid, In input, int64_t rows, int64_t columns, float* to) {
  const Array<RowGrid> grids = ChooseGrids(context, grid, input, rows, columns);
  const Array<uint8_t> bytes(context, rows * columns);
  ForEachBlock(context, {rows}, {1}, rows * columns * kWorkPerNumber, [&](Range own, Range) {
    for (int64_t row = own.begin, at = row * columns; row < own.end; ++row, at += columns) {
      RoundToGrid(context, grid, grids[row], At(input, row, 0).data, columns, -grid.low, &bytes[at]);
      context.vectors->decode_bytes(&bytes[at], columns, grids[row].zero_point - grid.low, grids[row].scale, to + at);
    }
  });
}

}  // namespace torchrun::kernels
