#include "kernels/weights.h"

#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "base/half.h"

namespace torchrun::kernels {
namespace {

// to[k][column] = from[column][k], for units of this type.
template <typename Unit>
void Interleave(const void* from, int64_t columns, int64_t units, void* to) {
  for (int64_t k = 0; k < units; ++k) {
    for (int64_t j = 0; j < columns; ++j) {
      std::memcpy(static_cast<Unit*>(to) + k * columns + j, static_cast<const Unit*>(from) + j * units + k,
                  sizeof(Unit));
    }
  }
}

void AddSignsOfZeros(const float* values, const char* bytes, int64_t count, std::vector<uint8_t>& signs) {
  const char* const end = bytes + count;
  for (const char* at = bytes; (at = static_cast<const char*>(std::memchr(at, 0, end - at))); ++at)
    signs.push_back((values[at - bytes] > 0) + 2 * (values[at - bytes] < 0));
}

// One column of a panel, whose units of `interleave` numbers are `width` units apart.
template <typename Stored, typename Widen>
void ReadColumn(const char* first, int64_t width, int64_t interleave, int64_t depth, float* to, const Widen& widen) {
  const auto* from = reinterpret_cast<const Stored*>(first);
  for (const float* const end = to + depth; to < end; from += width * interleave) {
    for (int64_t within = 0; within < interleave; ++within) *to++ = widen(from[within]);
  }
}

}  // namespace

void PackMatrix(const Context& context, const float* matrix, int64_t depth_stride, int64_t column_stride,
                const Panels& to) {
  for (int64_t column = 0; column < to.columns; column += to.kernel->panel_columns) {
    const int64_t width = to.WidthAt(column), columns = std::min(width, to.columns - column);
    auto* panel = reinterpret_cast<float*>(to.At(0, column, 0));
    if (columns < width) std::fill_n(panel, to.depth * width, 0.f);
    if (constexpr int64_t kLine = 16; column_stride == 1 && columns == kLine) {  // too short for a call for each row
      for (int64_t k = 0; k < to.depth; ++k)
        std::memcpy(panel + k * width, matrix + k * depth_stride + column, kLine * sizeof(float));
      continue;
    }
    const Image line{matrix + column * column_stride, 1, 1, to.depth, columns, 0, 0, depth_stride, column_stride};
    CopyPixels(context, line, 0, {0, to.depth}, {panel, width});
  }
}

Weights::Weights(const Context& context, const GemmKernel& kernel, const Image& filters, const float* bias,
                 int64_t groups, const float* scales)
    : channels_(filters.channels),
      padded_channels_(RoundUp(channels_, kernel.depth_multiple)),
      panels_(Panels::Of(kernel, groups, filters.height * filters.width * padded_channels_, filters.images / groups)),
      memory_(context.allocate(panels_.bytes())),
      bias_(groups * panels_.padded_columns),
      scales_(kernel.scaling == Scaling::kNone ? 0 : bias_.size()),
      sums_(scales_.size()) {
  panels_.data = static_cast<char*>(memory_.get());
  panels_.bias = bias_.data();
  if (kernel.scaling != Scaling::kNone) {
    panels_.scales = scales_.data();
    panels_.sums = sums_.data();
  }
  for (int64_t group = 0; bias && group < groups; ++group)
    std::copy_n(bias + group * panels_.columns, panels_.columns, &bias_[group * panels_.padded_columns]);

  const int64_t own = (kernel.panel_columns + 1) * panels_.depth;
  const Grid grid(context.threads, {groups}, {DivideUp(panels_.columns, kernel.panel_columns)},
                  filters.images * panels_.depth * kWorkPerNumber);
  const Floats scratch(context, grid.workers(context) * own);
  std::vector<std::vector<uint8_t>> signs(PanelNumber(groups, 0));
  grid.Run(context, [&](Range own_groups, Range own_panels, int worker) {
    for (int64_t group = own_groups.begin; group < own_groups.end; ++group) {
      for (int64_t panel = own_panels.begin; panel < own_panels.end; ++panel)
        PackPanel(context, filters, scales, group, panel * kernel.panel_columns, scratch.data() + worker * own,
                  signs[PanelNumber(group, panel * kernel.panel_columns)]);
    }
  });
  int64_t count = 0;
  for (const std::vector<uint8_t>& of_panel : signs) {
    own_signs_.resize(DivideUp(count + of_panel.size(), 4));
    for (const uint8_t sign : of_panel) {
      own_signs_[count / 4] |= sign << count % 4 * 2;
      ++count;
    }
  }
  signs_ = {own_signs_.data(), own_signs_.size()};
}

Weights::Weights(const Panels& panels, int64_t channels, std::string_view signs)
    : channels_(channels),
      padded_channels_(RoundUp(channels, panels.kernel->depth_multiple)),
      panels_(panels),
      signs_(signs) {}

void Weights::PackPanel(const Context& context, const Image& filters, const float* scales, int64_t group,
                        int64_t column, float* scratch, std::vector<uint8_t>& signs) {
  const GemmKernel& k = kernel();
  const int64_t depth = panels_.depth, width = panels_.WidthAt(column), row_bytes = depth * k.number_bytes;
  float* const values = scratch;
  char* const rows = reinterpret_cast<char*>(scratch + depth);
  const int64_t used = std::min(width, panels_.columns - column);
  std::memset(rows + used * row_bytes, 0, (width - used) * row_bytes);
  if (padded_channels_ != channels_) std::fill_n(values, depth, 0.f);
  for (int64_t j = 0; j < used; ++j) {
    const int64_t number = group * panels_.columns + column + j, place = group * panels_.padded_columns + column + j;
    char* const row = rows + j * row_bytes;
    Image filter = filters;
    filter.data = filters.Pixel(number, 0, 0);
    filter.images = 1;
    if (filter.y_stride == filter.width * filter.x_stride) filter.width *= std::exchange(filter.height, 1);
    const Out taps{k.encode ? values : reinterpret_cast<float*>(row), padded_channels_};
    for (int64_t y = 0; y < filter.height; ++y)
      CopyPixels(context, filter, y, {0, filter.width}, At(taps, y * filter.width, 0));
    if (!k.encode) continue;

    Encoding encoding{1, -128, 127};
    if (k.scaling != Scaling::kNone) {
      const auto [least, greatest] = context.vectors->extremes(values, depth);
      // A filter with a NaN or an infinity gives NaN, through its scale.
      const float peak = std::max({-least, greatest, 1e-30f}) + 0 * (least + greatest);
      scales_[place] = scales ? scales[number] : peak / k.highest_weight;
      encoding.factor = 1 / scales_[place];
    }
    k.encode(values, depth, encoding, row);
    if (k.number_bytes == 1) AddSignsOfZeros(values, row, depth, signs);
    const auto* bytes = reinterpret_cast<const int8_t*>(row);
    if (k.scaling == Scaling::kAffine) sums_[place] = std::accumulate(bytes, bytes + depth, int64_t{0});
  }
  const int64_t unit = k.interleave * k.number_bytes, units = depth / k.interleave;
  char* const panel = panels_.At(group, column, 0);
  if (unit == 2) Interleave<uint16_t>(rows, width, units, panel);
  if (unit == 4) Transpose({scratch + depth, units}, width, units, {reinterpret_cast<float*>(panel), width});
  if (unit == 8) Interleave<uint64_t>(rows, width, units, panel);
}

int64_t Weights::PanelNumber(int64_t group, int64_t column) const {
  return group * DivideUp(panels_.columns, kernel().panel_columns) + column / kernel().panel_columns;
}

// Gives the end of what it wrote. `padded` has room for the depth.
template <typename FromByte>
float* Weights::ReadFilter(int64_t number, const FromByte& from_byte, float* padded, float* to) const {
  const GemmKernel& k = kernel();
  const int64_t group = number / panels_.columns, column = number % panels_.columns, j = column % k.panel_columns;
  const char* const first = panels_.At(group, column - j, 0) + j * k.interleave * k.number_bytes;
  const auto read = [&](auto stored, const auto& widen) {
    ReadColumn<decltype(stored)>(first, panels_.WidthAt(column - j), k.interleave, panels_.depth, padded, widen);
  };
  if (k.number_bytes == 4) read(float{}, [](float whole) { return whole; });
  if (k.number_bytes == 2) read(uint16_t{}, k.scaling == Scaling::kPeak ? FromHalf : FromBfloat);
  if (k.number_bytes == 1) read(int8_t{}, from_byte);
  const float scale = panels_.scales ? panels_.scales[group * panels_.padded_columns + column] : 1;
  for (const float* tap = padded; tap < padded + panels_.depth; tap += padded_channels_)
    to = std::transform(tap, tap + channels_, to, [&](float value) { return value * scale; });
  return to;
}

void Weights::UnpackFilter(const Context& context, int64_t filter, float* to) const {
  ReadFilter(filter, [](int8_t byte) -> float { return byte; }, Floats(context, panels_.depth).data(), to);
}

Floats Weights::Unpack(const Context& context) const {
  Floats filters(context, outputs() * (panels_.depth / padded_channels_) * channels_);
  const Floats padded(context, panels_.depth);
  float* to = filters.data();
  size_t zeros = 0;
  const auto from_byte = [&](int8_t byte) -> float {
    if (byte) return byte;
    constexpr float kMeans[] = {0, 0.25f, -0.25f, 0};  // of those that round to 0
    const size_t number = zeros++;
    return number / 4 < signs_.size() ? kMeans[signs_[number / 4] >> number % 4 * 2 & 3] : 0;
  };
  for (int64_t number = 0; number < outputs(); ++number) to = ReadFilter(number, from_byte, padded.data(), to);
  return filters;
}

Floats Weights::UnpackBias(const Context& context) const {
  Floats bias(context, outputs());
  for (int64_t group = 0; group < panels_.groups; ++group)
    std::copy_n(panels_.bias + group * panels_.padded_columns, panels_.columns, &bias[group * panels_.columns]);
  return bias;
}

Weights Weights::Repacked(const Context& context, const GemmKernel& kernel) const {
  const Floats filters = Unpack(context), bias = UnpackBias(context);
  const Image all = Image::Dense(filters.data(), outputs(), 1, panels_.depth / padded_channels_, channels_);
  return Weights(context, kernel, all, bias.data(), panels_.groups);
}

bool Weights::WouldOverflow() const {
  const GemmKernel& k = kernel();
  for (int64_t group = 0; k.pairs_in_16_bits && group < panels_.groups; ++group) {
    for (int64_t column = 0; column < panels_.columns; column += k.panel_columns) {
      const int64_t half = panels_.WidthAt(column) * k.interleave;
      for (int64_t at = 0; at < panels_.depth; at += k.depth_multiple) {
        const auto* block = reinterpret_cast<const int8_t*>(panels_.At(group, column, at));
        for (int64_t i = 0; i < half; ++i) {
          if (block[i] == -128 && block[half + i] == -128) return true;
        }
      }
    }
  }
  return false;
}

}  // namespace torchrun::kernels
