// A linear layer or a convolution with constant weights, and what is fused behind it.
// Its inputs are the tensor, and a residual or None.
#pragma once

#include "kernels/convolution.h"
#include "lowering/layers/layer.h"

namespace torchrun {

struct Filters {
  at::Tensor weight, bias;  // fp32, and contiguous where 1-D; the bias may be undefined
  at::Tensor scales = {};   // where the weight was saved as int8, each output's scale
};

// From the packed parameters of quantized::linear, or of quantized::conv2d.
Filters UnpackQuantised(const c10::IValue& packed, bool is_convolution);

// The int8 kernel if it can give these weights, and inputs of so many levels, exactly. Otherwise fp32's.
const kernels::Kernel& KernelForSaved(const Filters& filters, int levels);

// In this kernel's numbers.
kernels::Weights Pack(const Filters& filters, const kernels::Kernel& kernel, int64_t groups = 1);

struct DenseSpec {
  Filters filters;   // a 1-D convolution's have a height of 1
  int64_t rank = 0;  // of a convolution's batched input; 0 for a linear layer
  kernels::Window window = {};
  int64_t groups = 1;
  kernels::Activation activation = {};
  bool residual_is_last = false;
  kernels::Quantisation quantisation = {};

  int64_t outputs() const { return filters.weight.size(0); }
  int64_t group_inputs() const { return filters.weight.size(1); }
  bool is_depthwise() const { return rank && groups > 1 && groups == outputs() && group_inputs() == 1; }
};

// `winograd` allows it, for the inputs that it pays for. A depthwise convolution ignores the kernel.
Layer PackedLayer(const DenseSpec& spec, const kernels::Kernel& kernel, bool winograd = false);
// The spec is that of the convolution which this one undoes, with the weight as libtorch stores it.
Layer TransposedLayer(const DenseSpec& spec, const kernels::Kernel& kernel, int64_t extra_y, int64_t extra_x);
// Empty for a layer that oneDNN cannot serve.
Layer OneDnnLayer(const DenseSpec& spec);

// The residual and the activation, by libtorch's operators. It may write to `output`.
at::Tensor FinishPlainly(at::Tensor output, const c10::IValue& residual, const kernels::Activation& activation,
                         bool residual_is_last);

}  // namespace torchrun
