#include "kernels/block_weights.h"

#include <cmath>
#include <cstring>

#include "base/half.h"

namespace torchrun::kernels {
namespace {

using BlockOfFloats = std::array<float, kBlockDepth>;

// Lloyd's method gave these for blocks of a Student's t distribution, each scaled so that its peak is the first level.
constexpr std::array<int8_t, 16> kLevels = {-127, -105, -86, -69, -54, -39, -26, -13, 0, 13, 27, 41, 56, 72, 91, 113};

// Hadamard's transform. Twice gives the block back, kBlockDepth times as large.
void RotateBlock(BlockOfFloats& x) {
  for (int distance = 1; distance < kBlockDepth; distance *= 2) {
    BlockOfFloats next;
    for (int i = 0; i < kBlockDepth / 2; ++i) {
      next[i] = x[2 * i] + x[2 * i + 1];
      next[i + kBlockDepth / 2] = x[2 * i] - x[2 * i + 1];
    }
    x = next;
  }
}

// From the start of its block. Two numbers of 4 bits share a byte, and the later one has the high bits.
int PlaceOf(int bits, int column, int k) {
  return kScaleBytes + (k / (32 / bits) * kPanelColumns + column) * 4 + k % 4;
}

// The number with the largest magnitude, or NaN if any is not finite.
float PeakOf(const BlockOfFloats& x) {
  float least = 0, greatest = 0, poison = 0;
  for (const float number : x) {
    least = std::min(least, number);
    greatest = std::max(greatest, number);
    poison += 0 * number;
  }
  return (-least > greatest ? least : greatest) + poison;
}

// `number` is of at most 2^22.
int Rounded(float number) { return BitCast<int32_t>(number + kRounder) - BitCast<int32_t>(kRounder); }

// By a byte's number, from -128.
constexpr std::array<uint8_t, 256> kNearestLevel = [] {
  std::array<uint8_t, 256> nearest{};
  for (int byte = -128, level = 0; byte < 128; ++byte) {
    level += level < 15 && 2 * byte > kLevels[level] + kLevels[level + 1];
    nearest[byte + 128] = level;
  }
  return nearest;
}();

int LevelFor(float number) { return kNearestLevel[std::clamp(Rounded(number), -128, 127) + 128]; }

// Tries a few scales around the one that fits the peak, and keeps that with the least squared error.
float ScaleOfLevels(const BlockOfFloats& x, float peak) {
  float best_scale = 0, best_fit = 0;
  for (const float stretch : {0.9f, 0.95f, 1.f, 1.05f, 1.1f}) {
    const float inverse = 1 / peak, factor = kLevels[0] * stretch;
    float products = 0;
    int squares = 0;
    for (const float number : x) {
      const int level = kLevels[LevelFor(number * inverse * factor)];
      products += level * (number * inverse);
      squares += level * level;
    }
    if (products * products / squares <= best_fit) continue;
    best_fit = products * products / squares;
    best_scale = products / squares * peak;
  }
  return best_scale;
}

// Into a block that is all zeros. One with a NaN or an infinity gives NaN, through its scale.
void PackBlock(const BlockPanels& panels, BlockOfFloats& x, int column, uint8_t* block) {
  if (panels.is_rotated) {
    for (float& number : x) number *= 1.f / kBlockDepth;
    RotateBlock(x);
  }
  const float peak = PeakOf(x);
  const bool has_numbers = std::abs(peak) > 1e-30f;
  // A byte's is rounded up, so that none is beyond 127.
  const uint16_t scale = ToBfloat(!has_numbers       ? 0 * peak
                                  : panels.bits == 8 ? std::abs(peak) * (1.004f / 127)
                                                     : ScaleOfLevels(x, peak));
  std::memcpy(block + sizeof scale * column, &scale, sizeof scale);
  if (!has_numbers) return;
  const float factor = 1 / FromBfloat(scale);
  for (int first = 0; first < kBlockDepth; first += 4) {
    uint8_t* const bytes = block + PlaceOf(panels.bits, column, first);
    for (int k = 0; k < 4; ++k)
      bytes[k] |= panels.bits == 8 ? Rounded(x[first + k] * factor) : LevelFor(x[first + k] * factor) << (first & 4);
  }
}

}  // namespace

BlockWeights::BlockWeights(const Context& context, int bits, const Image& filters, const float* bias)
    : panels_{bits, filters.channels, filters.images, /*is_rotated=*/bits == 8, kLevels},
      memory_(context.allocate(panels_.bytes())),
      bias_(panels_.panels() * kPanelColumns) {
  panels_.data = static_cast<const uint8_t*>(memory_.get());
  panels_.bias = bias_.data();
  if (bias) std::copy_n(bias, panels_.outputs, bias_.begin());
  const auto pack_panel = [&](int64_t panel) {
    std::memset(const_cast<uint8_t*>(panels_.At(panel)), 0, panels_.blocks() * BlockBytes(bits));
    for (int64_t block = 0; block < panels_.blocks(); ++block) {
      const int64_t first = block * kBlockDepth, count = std::min<int64_t>(kBlockDepth, panels_.inputs - first);
      for (int column = 0; column < kPanelColumns && panel * kPanelColumns + column < panels_.outputs; ++column) {
        const float* const filter = filters.Pixel(panel * kPanelColumns + column, 0, 0);
        BlockOfFloats x{};
        for (int64_t k = 0; k < count; ++k) x[k] = filter[(first + k) * filters.channel_stride];
        PackBlock(panels_, x, column, const_cast<uint8_t*>(panels_.At(panel, block)));
      }
    }
  };
  ForEachBlock(context, {panels_.panels()}, {1}, panels_.inputs * panels_.outputs * kWorkPerNumber,
               [&](Range own, Range) {
                 for (int64_t panel = own.begin; panel < own.end; ++panel) pack_panel(panel);
               });
}

void BlockWeights::UnpackFilter(int64_t filter, float* to) const {
  const int column = filter % kPanelColumns;
  for (int64_t first = 0; first < panels_.inputs; first += kBlockDepth) {
    const uint8_t* const block = panels_.At(filter / kPanelColumns, first / kBlockDepth);
    uint16_t scale;
    std::memcpy(&scale, block + sizeof scale * column, sizeof scale);
    BlockOfFloats x;
    for (int k = 0; k < kBlockDepth; ++k) {
      const uint8_t byte = block[PlaceOf(panels_.bits, column, k)];
      x[k] = FromBfloat(scale) * (panels_.bits == 8 ? static_cast<int8_t>(byte) : panels_.levels[byte >> (k & 4) & 15]);
    }
    if (panels_.is_rotated) RotateBlock(x);
    std::copy_n(x.begin(), std::min<int64_t>(kBlockDepth, panels_.inputs - first), to + first);
  }
}

bool HaveOutliers(const Image& filters) {
  // A filter's peak over its root mean square. That of a normal distribution is 3 to 4.
  constexpr double kUsualCrest = 6;
  constexpr int64_t kMostSampled = 64;
  double crests = 0, count = 0;
  for (int64_t number = 0; number < filters.images; number += DivideUp(filters.images, kMostSampled)) {
    double squares = 0, peak = 0;
    for (int64_t k = 0; k < filters.channels; ++k) {
      const double weight = filters.Pixel(number, 0, 0)[k * filters.channel_stride];
      squares += weight * weight;
      peak = std::max(peak, weight * weight);
    }
    if (!(squares > 0)) continue;
    crests += peak * filters.channels / squares;
    ++count;
  }
  return crests > kUsualCrest * kUsualCrest * count;
}

}  // namespace torchrun::kernels
