#include "kernels/operand.h"

#include <cmath>
#include <cstring>

namespace torchrun::kernels {
namespace {

// They include 0, which padding needs to be exact.
void Widen(Extremes& extremes, const Extremes& other) {
  extremes.least = std::min(extremes.least, other.least);
  if (!std::isnan(extremes.greatest) && !(other.greatest <= extremes.greatest)) extremes.greatest = other.greatest;
}

Array<Extremes> ExtremesOfImages(const Context& context, const Image& input) {
  constexpr int64_t kPiecePixels = 64;  // a long line is measured in pieces, which threads can share
  const int64_t pieces = DivideUp(input.width, kPiecePixels), each = input.height * pieces;
  Array<Extremes> found(context, input.images * each);
  std::fill_n(found.data(), input.images * each, Extremes{});
  const int64_t work = input.pixels() * input.channels * kWorkPerNumber / 4;
  ForEachBlock(context, {input.images}, {each}, work, [&](Range images, Range parts) {
    for (int64_t image = images.begin; image < images.end; ++image) {
      for (int64_t part = parts.begin; part < parts.end; ++part) {
        const int64_t y = pieces == 1 ? part : part / pieces, first = (part - y * pieces) * kPiecePixels;
        const int64_t count = std::min(kPiecePixels, input.width - first);
        const int64_t together = input.x_stride == input.channels ? count : 1;
        for (int64_t x = first; x < first + count; x += together)
          Widen(found[image * each + part],
                context.vectors->extremes(input.Pixel(image, y, x), together * input.channels));
      }
    }
  });
  for (int64_t image = 0; each > 1 && image < input.images; ++image) {
    Extremes whole{};
    for (int64_t part = 0; part < each; ++part) Widen(whole, found[image * each + part]);
    found[image] = whole;
  }
  return found;
}

}  // namespace

Operand::Operand(const Context& context, const Image& given, const Window& window, const Weights& weights,
                 const Quantisation& quantisation)
    : weights_(weights) {
  const GemmKernel& kernel = weights.kernel();
  if (!kernel.encode && !window.is_padded() && given.channel_stride == 1) {
    data_ = reinterpret_cast<const char*>(given.data);
    image_stride_ = given.image_stride * sizeof(float);
    y_stride_ = given.y_stride * sizeof(float);
    x_stride_ = given.x_stride * sizeof(float);
    return;
  }
  Floats transposed;
  const Image input = kernel.encode ? WithAdjacentChannels(context, given, transposed) : given;
  if (kernel.scaling != Scaling::kNone) ChooseEncodings(context, input, quantisation);
  if (!is_in_range_) return;
  const int64_t top = window.y.before, left = window.x.before;
  const int64_t height = top + input.height + window.y.after, width = left + input.width + window.x.after;
  x_stride_ = weights.panels().groups * weights.padded_channels() * kernel.number_bytes;
  y_stride_ = width * x_stride_;
  image_stride_ = height * y_stride_;
  memory_ = context.allocate(input.images * image_stride_);
  char* const data = static_cast<char*>(memory_.get());
  data_ = data;

  const int64_t work = input.pixels() * input.channels * kWorkPerNumber;
  ForEachBlock(context, {input.images * height, 1, INT64_MAX, width}, {width, 4}, work, [&](Range lines, Range own) {
    int64_t image = lines.begin / height, y = lines.begin % height;
    for (int64_t line = lines.begin; line < lines.end; ++line) {
      const Encoding encoding = encodings_.data() ? encodings_[image] : Encoding{};
      const bool is_inside = y >= top && y < top + input.height;
      const int64_t first = is_inside ? std::clamp(left, own.begin, own.end) : own.end;
      const int64_t end = std::clamp(left + input.width, first, own.end);
      char* const to = data + line * y_stride_;
      if (own.begin < first)
        std::memset(to + own.begin * x_stride_, encoding.zero_point, (first - own.begin) * x_stride_);
      if (end < own.end) std::memset(to + end * x_stride_, encoding.zero_point, (own.end - end) * x_stride_);
      if (first < end && kernel.encode) {
        EncodePixels(input.Pixel(image, y - top, first - left), input.x_stride, end - first, encoding,
                     to + first * x_stride_);
      } else if (first < end) {
        CopyPixels(context, input, image * input.height + y - top, {first - left, end - left},
                   {reinterpret_cast<float*>(to + first * x_stride_), input.channels});
      }
      if (++y == height) {
        y = 0;
        ++image;
      }
    }
  });
}

void Operand::EncodePixels(const float* from, int64_t from_stride, int64_t count, const Encoding& encoding,
                           char* to) const {
  const GemmKernel& kernel = weights_.kernel();
  const int64_t groups = weights_.panels().groups, channels = weights_.channels(), padded = weights_.padded_channels();
  if (channels == padded && from_stride == groups * channels)
    return kernel.encode(from, count * from_stride, encoding, to);
  if (channels == padded) {
    for (int64_t x = 0; x < count; ++x)
      kernel.encode(from + x * from_stride, groups * channels, encoding, to + x * x_stride_);
    return;
  }
  std::memset(to, 0, count * x_stride_);  // the weights are 0 there, but a NaN would survive them
  for (int64_t x = 0; x < count; ++x) {
    for (int64_t group = 0; group < groups; ++group, to += padded * kernel.number_bytes)
      kernel.encode(from + x * from_stride + group * channels, channels, encoding, to);
  }
}

void Operand::ChooseEncodings(const Context& context, const Image& input, const Quantisation& quantisation) {
  const GemmKernel& kernel = weights_.kernel();
  const bool is_affine = kernel.scaling == Scaling::kAffine;
  const float levels = std::min(quantisation.levels, kernel.highest_left - kernel.lowest_left);
  scales_ = {context, input.images};
  encodings_ = {context, input.images};
  int64_t done = 0;
  const auto add = [&](float scale, float zero_point, int64_t count) {
    const int stored_zero_point = is_affine ? static_cast<int>(zero_point) + kernel.lowest_left : 0;
    std::fill_n(&scales_[done], count, Scale{scale, static_cast<float>(-stored_zero_point)});
    std::fill_n(&encodings_[done], count, Encoding{1 / scale, -zero_point, levels - zero_point, stored_zero_point});
    done += count;
  };
  if (quantisation.kind == Quantisation::kFixed) return add(quantisation.scale, quantisation.zero_point, input.images);

  const Array<Extremes> extremes = ExtremesOfImages(context, input);
  const bool is_whole = quantisation.kind == Quantisation::kWhole;
  for (int64_t image = 1; is_whole && image < input.images; ++image) Widen(extremes[0], extremes[image]);
  const int64_t count = is_whole ? input.images : 1;
  // libtorch takes no scale below fp16's least normal number.
  const double least_scale = is_whole ? 6.1e-5 : 1e-30;
  while (done < input.images) {
    const auto [least, greatest] = extremes[done];
    const double range = double{greatest} - least;
    is_in_range_ = std::isfinite(range);
    if (!is_in_range_) return;
    if (is_affine) {
      const double scale = std::max(range / levels, least_scale);
      add(scale, std::nearbyint(-least / scale), count);
    } else {
      add(std::max<double>(std::max(-least, greatest) / kernel.highest_left, least_scale), 0, count);
    }
  }
}

}  // namespace torchrun::kernels
