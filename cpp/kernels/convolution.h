// Convolutions and linear layers as GEMMs, in the precision of their weights.
#pragma once

#include "kernels/gemm.h"

namespace torchrun::kernels {

// How inputs become 8-bit numbers.
struct Quantisation {
  enum Kind {
    kEachImage,  // by its own least and greatest value; a linear layer's images are its rows
    kWhole,      // by those of the whole input, as in libtorch's dynamically quantised operators
    kShared,     // halves alone: by a power of two that suits the whole input
    kFixed,      // by `scale` and `zero_point`, as in its statically quantised ones
  };

  Kind kind = kEachImage;
  int levels = 255;  // at most
  float scale = 1;
  int zero_point = 0;  // from 0 to 255
};

// The output has a row for each pixel. A kernel that scales its input cannot do so with a NaN or an infinity in it.
// Such an input is multiplied in fp32, by the numbers that the weights stand for. The input may be narrow, in the
// numbers of the weights' kernel.
void Convolve(const Context& context, const Image& input, const Window& window, const Weights& weights, Out output,
              const Epilogue& epilogue = {}, const Quantisation& quantisation = {});

// Into the numbers of the weights' kernel. Bytes must have their grid, and halves get a scale by the `gain`. A narrow
// `residual` takes the place of the epilogue's. False, with nothing of use written, where the numbers do not suit that:
// with a NaN or an infinity, or with halves that one scale cannot serve.
bool ConvolveToNarrow(const Context& context, const Image& input, const Window& window, const Weights& weights,
                      const Gain& gain, const Narrow* residual, Narrow& output, const Epilogue& epilogue,
                      const Quantisation& quantisation = {});

inline void Linear(const Context& context, In input, int64_t rows, const Weights& weights, Out output,
                   const Epilogue& epilogue = {}, const Quantisation& quantisation = {}) {
  Convolve(context, Image::OfRows(input, rows, weights.inputs()), {}, weights, output, epilogue, quantisation);
}

}  // namespace torchrun::kernels
