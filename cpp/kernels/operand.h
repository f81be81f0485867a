// An input as a kernel reads it: channels-last, padded, and in the kernel's numbers. One that is so already stays put.
#pragma once

#include "kernels/convolution.h"

namespace torchrun::kernels {

class Operand {
 public:
  Operand(const Context& context, const Image& input, const Window& window, const Weights& weights,
          const Quantisation& quantisation);

  // Strides are in bytes.
  const char* data() const { return data_; }
  int64_t image_stride() const { return image_stride_; }
  int64_t y_stride() const { return y_stride_; }
  int64_t x_stride() const { return x_stride_; }
  // One for each image, if the kernel scales.
  const Scale* scales() const { return scales_.data(); }
  // False if a NaN or an infinity leaves no scale to choose. Nothing else may then be read.
  bool is_in_range() const { return is_in_range_; }

 private:
  void ChooseEncodings(const Context& context, const Image& input, const Quantisation& quantisation);
  void EncodePixels(const float* from, int64_t from_stride, int64_t count, const Encoding& encoding, char* to) const;

  const Weights& weights_;
  bool is_in_range_ = true;
  Memory memory_;
  const char* data_;
  int64_t image_stride_, y_stride_, x_stride_;
  Array<Scale> scales_;
  Array<Encoding> encodings_;
};

}  // namespace torchrun::kernels
