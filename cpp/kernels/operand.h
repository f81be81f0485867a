// An input as a kernel reads it: channels-last, padded, and in the kernel's numbers. One that is so already stays put.
#pragma once

#include "kernels/convolution.h"

namespace torchrun::kernels {

// For each image. They include 0, which padding needs to be exact.
Array<Extremes> ExtremesOfImages(const Context& context, const Image& input);

class Operand {
 public:
  // A narrow input must be of the weights' kernel.
  Operand(const Context& context, const Image& input, const Window& window, const Weights& weights,
          const Quantisation& quantisation);

  // Strides are in bytes.
  const char* data() const { return data_; }
  int64_t image_stride() const { return image_stride_; }
  int64_t y_stride() const { return y_stride_; }
  int64_t x_stride() const { return x_stride_; }
  // If the kernel scales: one for each image, or one for all.
  const Scale* scales() const { return scales_.data(); }
  bool has_one_scale() const { return has_one_scale_; }
  // Of halves that share a scale: the largest magnitude, and that of the faintest image.
  float peak() const { return peak_; }
  float least_peak() const { return least_peak_; }
  // False if a NaN or an infinity leaves no scale to choose. Nothing else may then be read.
  bool is_in_range() const { return is_in_range_; }

 private:
  void ChooseEncodings(const Context& context, const Image& input, const Quantisation& quantisation);
  void ShareScale(const Extremes* of_images, int64_t count);
  void CopyLines(const Context& context, const Image& input, const Window& window);
  void EncodePixels(const Context& context, const Image& input, int64_t line, Range pixels, const Encoding& encoding,
                    char* to) const;
  void CopyNarrowPixels(const char* from, int64_t from_stride, int64_t count, char* to) const;

  const Weights& weights_;
  bool is_in_range_ = true, has_one_scale_ = true;
  float peak_ = 0, least_peak_ = 0;
  Memory memory_;
  const char* data_;
  int64_t image_stride_, y_stride_, x_stride_;
  Array<Scale> scales_;
  Array<Encoding> encodings_;
};

}  // namespace torchrun::kernels
