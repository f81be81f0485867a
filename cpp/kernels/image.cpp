#include "kernels/image.h"

#include <cstring>

namespace torchrun::kernels {
namespace {

using Four = float __attribute__((vector_size(16)));
using FourIndices = int __attribute__((vector_size(16)));

// With 3 rows, the fourth is zeros.
template <int kRows = 4>
void TransposeFour(In from, Out to) {
  Four a, b, c, d = {};
  std::memcpy(&a, from.data, sizeof a);
  std::memcpy(&b, from.data + from.stride, sizeof b);
  std::memcpy(&c, from.data + 2 * from.stride, sizeof c);
  if constexpr (kRows == 4) std::memcpy(&d, from.data + 3 * from.stride, sizeof d);
  const auto low = [](Four x, Four y) { return __builtin_shuffle(x, y, FourIndices{0, 4, 1, 5}); };
  const auto high = [](Four x, Four y) { return __builtin_shuffle(x, y, FourIndices{2, 6, 3, 7}); };
  const Four columns[] = {low(low(a, c), low(b, d)), high(low(a, c), low(b, d)), low(high(a, c), high(b, d)),
                          high(high(a, c), high(b, d))};
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) std::memcpy(to.data + i * to.stride, &columns[i], sizeof a);
}

}  // namespace

void Transpose(In from, int64_t rows, int64_t columns, Out to) {
  constexpr int64_t kBand = 64;  // columns, whose lines in `to` stay in L1
  // The planes of a colour image. The zero after each pixel is overwritten by the next, so the last ones go singly.
  for (; rows == 3 && to.stride == 3 && columns > 4; columns -= 4, from.data += 4, to.data += 12)
    TransposeFour<3>(from, to);
  if (rows < 4 || columns < 4) {
    for (int64_t i = 0; i < rows; ++i) {
#pragma GCC unroll 4
      for (int64_t j = 0; j < columns; ++j)
        std::memcpy(to.data + j * to.stride + i, from.data + i * from.stride + j, sizeof(float));
    }
    return;
  }
  const auto tile = [&](int64_t i, int64_t j) {
    TransposeFour({from.data + i * from.stride + j, from.stride}, {to.data + j * to.stride + i, to.stride});
  };
  // The last tiles overlap those before them.
  for (int64_t band = 0; band < columns; band += kBand) {
    const int64_t last = std::min(band + kBand, columns) - 4;
    for (int64_t first = 0; first < rows; first += 4) {
      const int64_t i = std::min(first, rows - 4);
      for (int64_t j = band; j < last; j += 4) tile(i, j);
      tile(i, last);
    }
  }
}

void CopyPixels(const Context& context, const Image& image, int64_t line, Range pixels, Out to) {
  const float* from = image.images == 1 ? image.Pixel(0, line, pixels.begin)
                                        : image.Pixel(line / image.height, line % image.height, pixels.begin);
  const int64_t count = Size(pixels), channels = image.channels;
  if (image.channel_stride == 1 && image.x_stride == channels && to.stride == channels) {
    std::memcpy(to.data, from, count * channels * sizeof(float));
  } else if (image.channel_stride == 1) {
    context.vectors->activate({from, image.x_stride}, to, count, channels, {});
  } else if (image.x_stride == 1) {
    Transpose({from, image.channel_stride}, channels, count, to);
  } else {
    for (int64_t x = 0; x < count; ++x) {
      for (int64_t c = 0; c < channels; ++c)
        to.data[x * to.stride + c] = from[x * image.x_stride + c * image.channel_stride];
    }
  }
}

void CopyPaddedPixels(const Context& context, const Image& image, int64_t line, Range pixels, Out to) {
  if (image.channels == 3 && to.stride == 4 && image.x_stride == 1) {
    const float* const first = image.Pixel(line / image.height, line % image.height, 0);
    for (; Size(pixels) >= 4; pixels.begin += 4, to.data += 16)
      TransposeFour<3>({first + pixels.begin, image.channel_stride}, to);
  }
  if (!Size(pixels)) return;
  std::fill_n(to.data, Size(pixels) * to.stride, 0.f);
  CopyPixels(context, image, line, pixels, to);
}

void CopyImage(const Context& context, const Image& image, Out to) {
  const int64_t work = image.pixels() * image.channels * kWorkPerNumber;
  ForEachBlock(context, {image.images * image.height, 1, INT64_MAX, image.width}, {image.width, 4}, work,
               [&](Range lines, Range pixels) {
                 for (int64_t line = lines.begin; line < lines.end; ++line)
                   CopyPixels(context, image, line, pixels, At(to, line * image.width + pixels.begin, 0));
               });
}

Image WithAdjacentChannels(const Context& context, const Image& image, Floats& storage) {
  if (image.channel_stride == 1) return image;
  storage = Floats(context, image.pixels() * image.channels);
  CopyImage(context, image, {storage.data(), image.channels});
  return Image::Dense(storage.data(), image.images, image.height, image.width, image.channels);
}

void RepeatPixels(const Context& context, const Image& image, int64_t down, int64_t across, float* to) {
  const int64_t channels = image.channels, work = image.pixels() * down * across * channels * kWorkPerNumber;
  ForEachBlock(context, {image.images * image.height * down, 1, INT64_MAX, image.width}, {image.width}, work,
               [&](Range lines, Range pixels) {
                 for (int64_t line = lines.begin; line < lines.end; ++line) {
                   float* first = to + (line * image.width + pixels.begin) * across * channels;
                   for (int64_t x = 0; x < across; ++x)
                     CopyPixels(context, image, line / down, pixels, {first + x * channels, across * channels});
                 }
               });
}

}  // namespace torchrun::kernels
