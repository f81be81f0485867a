#include "kernels/operand.h"

#include <cmath>
#include <cstring>

namespace torchrun::kernels {
namespace {

constexpr int64_t kPaddedNumbers = 1024;  // that are put side by side before they are encoded

void Include(Extremes& extremes, const Extremes& other) {
  extremes.least = std::min(extremes.least, other.least);
  if (!std::isnan(extremes.greatest) && !(other.greatest <= extremes.greatest)) extremes.greatest = other.greatest;
}

// The numbers of an image that has no gaps, in whatever order they lie.
bool IsOneRun(const Image& image) {
  const bool is_planar = image.x_stride == 1 && image.channel_stride == image.height * image.width;
  return image.y_stride == image.width * image.x_stride &&
         (is_planar || (image.channel_stride == 1 && image.x_stride == image.channels));
}

// Few channels that the kernel pads, as a colour image has, are encoded a line at a time, from any layout.
bool PadsFewChannels(const Weights& weights) {
  return weights.panels().groups == 1 && weights.channels() != weights.padded_channels() &&
         weights.padded_channels() <= kPaddedNumbers / 16;
}

}  // namespace

Array<Extremes> ExtremesOfImages(const Context& context, const Image& input) {
  // A run is all of an image if it can be, or else a pixel. A long one is measured in pieces, which threads can share.
  constexpr int64_t kPiece = 8192;
  const bool is_one_run = IsOneRun(input);
  const int64_t pixels = input.height * input.width, numbers = pixels * input.channels;
  const int64_t each = is_one_run ? DivideUp(numbers, kPiece) : input.height;
  Array<Extremes> found(context, input.images * each);
  std::fill_n(found.data(), input.images * each, Extremes{});
  ForEachBlock(context, {input.images}, {each}, input.images * numbers * kWorkPerNumber / 4,
               [&](Range images, Range parts) {
                 for (int64_t image = images.begin; image < images.end; ++image) {
                   for (int64_t part = parts.begin; part < parts.end; ++part) {
                     const auto include = [&](const float* first, int64_t count) {
                       Include(found[image * each + part], context.vectors->extremes(first, count));
                     };
                     if (is_one_run)
                       include(input.Pixel(image, 0, 0) + part * kPiece, std::min(kPiece, numbers - part * kPiece));
                     for (int64_t x = 0; !is_one_run && x < input.width; ++x)
                       include(input.Pixel(image, part, x), input.channels);
                   }
                 }
               });
  for (int64_t image = 0; each > 1 && image < input.images; ++image) {
    Extremes whole{};
    for (int64_t part = 0; part < each; ++part) Include(whole, found[image * each + part]);
    found[image] = whole;
  }
  return found;
}

Operand::Operand(const Context& context, const Image& given, const Window& window, const Weights& weights,
                 const Quantisation& quantisation)
    : weights_(weights) {
  const GemmKernel& kernel = weights.kernel();
  Floats transposed;
  const bool keeps_layout = !kernel.encode || (PadsFewChannels(weights) && IsOneRun(given));
  const Image input = keeps_layout ? given : WithAdjacentChannels(context, given, transposed);
  if (kernel.scaling != Scaling::kNone) ChooseEncodings(context, input, quantisation);
  if (!is_in_range_) return;
  if ((kernel.encode && !input.narrow) || window.is_padded() || input.channel_stride != 1 ||
      weights.channels() != weights.padded_channels()) {
    CopyLines(context, input, window);
    return;
  }
  data_ = input.narrow ? input.narrow->data : reinterpret_cast<const char*>(input.data);
  image_stride_ = input.image_stride * kernel.number_bytes;
  y_stride_ = input.y_stride * kernel.number_bytes;
  x_stride_ = input.x_stride * kernel.number_bytes;
}

void Operand::CopyLines(const Context& context, const Image& input, const Window& window) {
  const GemmKernel& kernel = weights_.kernel();
  const int64_t top = window.y.before, left = window.x.before;
  const int64_t height = top + input.height + window.y.after, width = left + input.width + window.x.after;
  x_stride_ = weights_.panels().groups * weights_.padded_channels() * kernel.number_bytes;
  y_stride_ = width * x_stride_;
  image_stride_ = height * y_stride_;
  memory_ = context.allocate(input.images * image_stride_);
  char* const data = static_cast<char*>(memory_.get());
  data_ = data;

  const int64_t work = input.pixels() * input.channels * kWorkPerNumber;
  ForEachBlock(context, {input.images * height, 1, INT64_MAX, width}, {width, 4}, work, [&](Range lines, Range own) {
    int64_t image = lines.begin / height, y = lines.begin % height;
    for (int64_t line = lines.begin; line < lines.end; ++line) {
      const Encoding encoding = encodings_.data() ? encodings_[has_one_scale_ ? 0 : image] : Encoding{};
      const bool is_inside = y >= top && y < top + input.height;
      const int64_t first = is_inside ? std::clamp(left, own.begin, own.end) : own.end;
      const int64_t end = std::clamp(left + input.width, first, own.end);
      char* const to = data + line * y_stride_;
      if (own.begin < first)
        std::memset(to + own.begin * x_stride_, encoding.zero_point, (first - own.begin) * x_stride_);
      if (end < own.end) std::memset(to + end * x_stride_, encoding.zero_point, (own.end - end) * x_stride_);
      const Range pixels{first - left, end - left};
      if (first < end && input.narrow) {
        const int64_t index = image * input.image_stride + (y - top) * input.y_stride + pixels.begin * input.x_stride;
        CopyNarrowPixels(input.narrow->At(index), input.x_stride * kernel.number_bytes, Size(pixels),
                         to + first * x_stride_);
      } else if (first < end && kernel.encode) {
        Image one = input;
        one.data = input.Pixel(image, 0, 0);
        one.images = 1;
        EncodePixels(context, one, y - top, pixels, encoding, to + first * x_stride_);
      } else if (first < end) {
        CopyPixels(context, input, image * input.height + y - top, pixels,
                   {reinterpret_cast<float*>(to + first * x_stride_), input.channels});
      }
      if (++y == height) {
        y = 0;
        ++image;
      }
    }
  });
}

void Operand::EncodePixels(const Context& context, const Image& input, int64_t line, Range pixels,
                           const Encoding& encoding, char* to) const {
  const GemmKernel& kernel = weights_.kernel();
  const int64_t groups = weights_.panels().groups, channels = weights_.channels(), padded = weights_.padded_channels();
  const float* const from = input.Pixel(0, line, pixels.begin);
  const int64_t count = Size(pixels), from_stride = input.x_stride;
  if (channels == padded && from_stride == groups * channels)
    return kernel.encode(from, count * from_stride, encoding, to);
  if (channels == padded) {
    for (int64_t x = 0; x < count; ++x)
      kernel.encode(from + x * from_stride, groups * channels, encoding, to + x * x_stride_);
    return;
  }
  if (PadsFewChannels(weights_)) {
    alignas(64) float numbers[kPaddedNumbers];
    for (int64_t x = pixels.begin, most = kPaddedNumbers / padded; x < pixels.end; x += most, to += most * x_stride_) {
      const Range piece{x, std::min(pixels.end, x + most)};
      CopyPaddedPixels(context, input, line, piece, {numbers, padded});
      kernel.encode(numbers, Size(piece) * padded, encoding, to);
    }
    return;
  }
  std::memset(to, 0, count * x_stride_);  // the weights are 0 there, but a NaN would survive them
  for (int64_t x = 0; x < count; ++x) {
    for (int64_t group = 0; group < groups; ++group, to += padded * kernel.number_bytes)
      kernel.encode(from + x * from_stride + group * channels, channels, encoding, to);
  }
}

void Operand::CopyNarrowPixels(const char* from, int64_t from_stride, int64_t count, char* to) const {
  const int64_t number_bytes = weights_.kernel().number_bytes, groups = weights_.panels().groups;
  const int64_t bytes = weights_.channels() * number_bytes, padded = weights_.padded_channels() * number_bytes;
  if (bytes == padded && from_stride == x_stride_) return void(std::memcpy(to, from, count * x_stride_));
  std::memset(to, 0, count * x_stride_);
  for (int64_t x = 0; x < count; ++x) {
    for (int64_t group = 0; group < groups; ++group, to += padded)
      std::memcpy(to, from + x * from_stride + group * bytes, bytes);
  }
}

void Operand::ChooseEncodings(const Context& context, const Image& input, const Quantisation& quantisation) {
  const GemmKernel& kernel = weights_.kernel();
  const bool is_affine = kernel.scaling == Scaling::kAffine, is_whole = quantisation.kind == Quantisation::kWhole;
  const float levels = std::min(quantisation.levels, kernel.highest_left - kernel.lowest_left);
  const int64_t count = input.narrow || quantisation.kind != Quantisation::kEachImage ? 1 : input.images;
  has_one_scale_ = count == 1;
  scales_ = {context, count};
  encodings_ = {context, count};
  const auto set = [&](int64_t image, float scale, float zero_point) {
    const int stored_zero_point = is_affine ? static_cast<int>(zero_point) + kernel.lowest_left : 0;
    scales_[image] = {scale, static_cast<float>(-stored_zero_point)};
    encodings_[image] = {1 / scale, -zero_point, levels - zero_point, stored_zero_point};
  };
  if (const Narrow* narrow = input.narrow) {
    peak_ = least_peak_ = narrow->peak;
    return set(0, narrow->scale, narrow->encoding.zero_point - kernel.lowest_left);
  }
  if (quantisation.kind == Quantisation::kFixed) return set(0, quantisation.scale, quantisation.zero_point);

  const Array<Extremes> extremes = ExtremesOfImages(context, input);
  for (int64_t image = 1; is_whole && image < input.images; ++image) Include(extremes[0], extremes[image]);
  // libtorch takes no scale below fp16's least normal number.
  const double least_scale = is_whole ? 6.1e-5 : 1e-30;
  if (quantisation.kind == Quantisation::kShared) return ShareScale(extremes.data(), input.images);
  for (int64_t image = 0; image < count; ++image) {
    const auto [least, greatest] = extremes[image];
    const double range = double{greatest} - least;
    is_in_range_ = std::isfinite(range);
    if (!is_in_range_) return;
    if (is_affine) {
      const double scale = std::max(range / levels, least_scale);
      set(image, scale, std::nearbyint(-least / scale));
    } else {
      set(image, std::max<double>(std::max(-least, greatest) / kernel.highest_left, least_scale), 0);
    }
  }
}

void Operand::ShareScale(const Extremes* of_images, int64_t count) {
  least_peak_ = INFINITY;
  for (int64_t image = 0; image < count; ++image) {
    const auto [least, greatest] = of_images[image];
    is_in_range_ &= std::isfinite(least + greatest);
    peak_ = std::max({peak_, -least, greatest});
    least_peak_ = std::min(least_peak_, std::max(-least, greatest));
  }
  Narrow numbers{&weights_.kernel(), nullptr};
  is_in_range_ &= numbers.MakeRoomFor(peak_);
  scales_[0] = {numbers.scale};
  encodings_[0] = numbers.encoding;
}

}  // namespace torchrun::kernels
