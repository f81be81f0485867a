#include "kernels/narrow.h"

#include <cmath>
#include <utility>

#include "kernels/image.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kPieceNumbers = 1024;  // as floats, they stay in L1 from one pass to the next
// Far enough from the ends of fp32 for the products of scales.
constexpr float kLeastBound = 1e-15f, kMostBound = 1e15f;
// Halves are normal down to 2^-14. So a number 256 times below this peak still has all its digits.
constexpr float kLeastStoredPeak = 0x1p-6f;

template <typename Work>
void ForEachPiece(const Context& context, int64_t count, const Work& work) {
  ForEachBlock(context, {count, kPieceNumbers}, {1}, count * kWorkPerNumber, [&](Range own, Range) {
    for (int64_t first = own.begin; first < own.end; first += kPieceNumbers)
      work(first, std::min(kPieceNumbers, own.end - first));
  });
}

// The numbers themselves if none is a NaN, else a copy in `room`.
const float* WithoutNans(const Context& context, const float* numbers, int64_t count, const ByteGrid& grid,
                         float* room) {
  const auto [least, greatest] = context.vectors->extremes(numbers, count);
  if (!std::isnan(least) && !std::isnan(greatest)) return numbers;
  const auto is_nan = [](float number) { return std::isnan(number); };
  std::replace_copy_if(numbers, numbers + count, room, is_nan, (grid.level_of_nan - grid.zero_point) * grid.scale);
  return room;
}

}  // namespace

Narrow Narrow::OnGrid(const GemmKernel& kernel, const ByteGrid& grid, void* data) {
  const float low = -grid.zero_point;
  return {&kernel, static_cast<char*>(data), grid.scale,
          Encoding{1 / grid.scale, low, low + grid.levels, grid.zero_point + kernel.lowest_left}};
}

bool Narrow::MakeRoomFor(float bound) {
  if (is_bytes()) return true;
  if (!(bound >= kLeastBound && bound <= kMostBound)) return false;
  int exponent;
  std::frexp(bound / kernel->highest_left, &exponent);
  scale = std::ldexp(1.f, exponent);  // which changes no digit, so an answer does not depend on the rest of its batch
  encoding.factor = 1 / scale;
  return true;
}

bool Narrow::HasKeptDigits() const { return is_bytes() || peak >= kLeastStoredPeak * scale; }

bool Narrow::ActivatesInPlace(const Activation& activation) const {
  const Activation::Kind kind = activation.kind;
  return kernel->narrow.activate && scale >= 0x1p-14f && scale <= 0x1p15f &&
         (kind == Activation::kGelu || kind == Activation::kSilu || kind == Activation::kHardSwish);
}

void Narrow::Read(const Context& context, int64_t first, int64_t count, float* to) const {
  if (!is_bytes()) return context.vectors->decode_halves(At(first), count, scale, to);
  context.vectors->decode_left_bytes(reinterpret_cast<uint8_t*>(At(first)), count, encoding.zero_point, scale, to);
}

float Narrow::Write(const Context& context, const float* from, int64_t first, int64_t count) const {
  kernel->encode(from, count, encoding, At(first));
  if (is_bytes()) return 0;
  const auto [least, greatest] = context.vectors->extremes(from, count);
  return std::max(-least, greatest);
}

float Gain::Bound(float input_peak, float residual_peak, const Activation& activation) const {
  float bound = weights * input_peak + bias + residual_peak;
  if (activation.kind == Activation::kClamp) bound = std::max({bound, activation.low, -activation.high});
  if (activation.kind == Activation::kLeakyRelu || activation.kind == Activation::kElu)
    bound *= std::max(1.f, std::abs(activation.slope));
  if (activation.kind == Activation::kSigmoid || activation.kind == Activation::kHardSigmoid) bound += 1;
  return bound;
}

StoredBounds::StoredBounds(const Narrow& output, const Activation& activation)
    : low(-INFINITY), high(INFINITY), clamps(activation.kind == Activation::kClamp) {
  const Encoding& encoding = output.encoding;
  if (clamps) {
    low = activation.low * encoding.factor;
    high = activation.high * encoding.factor;
  }
  if (!output.is_bytes()) return;
  for (float* bound : {&low, &high})
    *bound = std::nearbyint(std::fmin(std::fmax(*bound, encoding.low), encoding.high)) + encoding.zero_point;
  clamps = high - low < 255;
}

std::optional<float> PeakOf(const Context& context, In rows, int64_t count, int64_t columns) {
  if (rows.stride == columns) columns *= std::exchange(count, 1);
  SharedPeak peak;
  ForEachBlock(context, {count}, {columns, kPieceNumbers}, count * columns * kWorkPerNumber / 4,
               [&](Range own_rows, Range own) {
                 for (int64_t row = own_rows.begin; row < own_rows.end; ++row) {
                   const auto [least, greatest] = context.vectors->extremes(At(rows, row, own.begin).data, Size(own));
                   peak.Raise(std::isnan(least + greatest) ? INFINITY : std::max(-least, greatest));
                 }
               });
  return std::isfinite(peak.get()) ? std::optional(peak.get()) : std::nullopt;
}

void Widen(const Context& context, const Narrow& from, int64_t count, float* to) {
  ForEachPiece(context, count, [&](int64_t first, int64_t size) { from.Read(context, first, size, to + first); });
}

void ToBytes(const Context& context, const float* from, int64_t count, const ByteGrid& grid, const Narrow& to) {
  ForEachPiece(context, count, [&](int64_t first, int64_t size) {
    float room[kPieceNumbers];
    to.Write(context, WithoutNans(context, from + first, size, grid, room), first, size);
  });
}

void RoundToGrid(const Context& context, const float* from, int64_t count, const ByteGrid& grid, float* to) {
  const float low = -grid.zero_point;
  ForEachPiece(context, count, [&](int64_t first, int64_t size) {
    uint8_t bytes[kPieceNumbers];
    context.vectors->encode_bytes(WithoutNans(context, from + first, size, grid, to + first), size,
                                  {1 / grid.scale, low, low + grid.levels, grid.zero_point}, bytes);
    context.vectors->decode_bytes(bytes, size, grid.zero_point, grid.scale, to + first);
  });
}

bool MapNarrow(const Context& context, const Narrow& one, const Narrow* other, int64_t count,
               const Activation& activation, Narrow& output) {
  if (!output.MakeRoomFor(Gain{}.Bound(one.peak, other ? other->peak : 0, activation))) return false;
  // Encoding bytes clamps them anyway.
  const bool clamps_as_it_writes = output.is_bytes() && activation.kind <= Activation::kClamp;
  Narrow clamping = output;
  if (clamps_as_it_writes) {
    const StoredBounds bounds(output, activation);
    clamping.encoding.low = bounds.low - output.encoding.zero_point;
    clamping.encoding.high = bounds.high - output.encoding.zero_point;
  }
  SharedPeak peak;
  ForEachPiece(context, count, [&](int64_t first, int64_t size) {
    alignas(64) float sums[kPieceNumbers], terms[kPieceNumbers];
    one.Read(context, first, size, sums);
    if (other) {
      other->Read(context, first, size, terms);
      context.vectors->add({sums}, {terms}, {sums}, 1, size);
    }
    if (!clamps_as_it_writes) context.vectors->activate({sums}, {sums}, 1, size, activation);
    peak.Raise(clamping.Write(context, sums, first, size));
  });
  output.peak = peak.get();
  return output.HasKeptDigits();
}

bool ScaleChannels(const Context& context, const Image& input, In factors, Narrow& output) {
  const Narrow& narrow = *input.narrow;
  const GemmKernel& kernel = *output.kernel;
  const int64_t channels = input.channels, pixels = input.height * input.width,
                row_bytes = channels * kernel.number_bytes;
  if (!kernel.narrow.scale || channels % kernel.column_multiple) return false;
  const std::optional<float> largest = PeakOf(context, factors, input.images, channels);
  if (!largest || !output.MakeRoomFor(narrow.peak * *largest)) return false;
  const Array<char> stored(context, input.images * row_bytes);
  for (int64_t image = 0; image < input.images; ++image)
    kernel.encode(At(factors, image, 0).data, channels, {narrow.scale / output.scale}, &stored[image * row_bytes]);
  SharedPeak peak;
  ForEachBlock(context, {input.images, 1, 1}, {pixels}, input.pixels() * channels * kWorkPerNumber / 2,
               [&](Range image, Range own) {
                 const int64_t first = (image.begin * pixels + own.begin) * channels;
                 peak.Raise(kernel.narrow.scale(narrow.At(first), &stored[image.begin * row_bytes], Size(own), channels,
                                                output.At(first)));
               });
  output.peak = peak.get() * output.scale;
  return output.HasKeptDigits();
}

}  // namespace torchrun::kernels
