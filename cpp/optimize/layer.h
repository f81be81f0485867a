// A linear layer or a 2-D convolution with constant weights, and what is fused behind it.
#pragma once

#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>

#include <memory>

#include "kernels/kernels.h"

namespace torchrun {

using kernels::Activation;

struct LayerSpec {
  at::Tensor weight;
  std::optional<at::Tensor> bias;
  Activation activation = Activation::kNone;
  std::vector<int64_t> stride, padding, dilation;  // two of each for a convolution
  int64_t groups = 1;

  bool is_convolution() const { return weight.dim() == 4; }
};

// Computes activation(layer(input) + residual). `residual` may be undefined.
class Layer {
 public:
  explicit Layer(LayerSpec spec) : spec_(std::move(spec)) {}
  virtual ~Layer() = default;

  // Takes any input that the original operators take: an unusual one goes to them.
  at::Tensor Run(const at::Tensor& input, const at::Tensor& residual) const;

 protected:
  // The input is fp32, not empty, and fits the weight. A residual has the output's shape.
  virtual at::Tensor RunUsual(const at::Tensor& input, const at::Tensor& residual,
                              at::IntArrayRef output_shape) const = 0;
  virtual const char* name() const = 0;

  at::Tensor Apply(const at::Tensor& input, const at::Tensor& weight, const std::optional<at::Tensor>& bias) const;
  at::Tensor Finish(at::Tensor output, const at::Tensor& residual) const;

  const LayerSpec spec_;
};

inline at::Tensor Floats(at::IntArrayRef shape, at::MemoryFormat format = at::MemoryFormat::Contiguous) {
  return at::detail::empty_cpu(shape, at::kFloat, /*pin_memory=*/false, format);
}

inline float* DataOf(const at::Tensor& tensor) { return tensor.defined() ? tensor.data_ptr<float>() : nullptr; }

// Each gives nothing for a layer that it cannot serve.
std::unique_ptr<Layer> PackedLayer(const LayerSpec& spec, bool winograd);
std::unique_ptr<Layer> OneDnnLayer(const LayerSpec& spec);
std::unique_ptr<Layer> Int8Layer(const LayerSpec& spec);
std::unique_ptr<Layer> Bf16Layer(const LayerSpec& spec);

bool CanRunKernels();
bool SuitsWinograd(const LayerSpec& spec);

// scaled_dot_product_attention without dropout or a causal mask. Undefined for an unusual input.
at::Tensor PackedAttention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                           const at::Tensor& mask, std::optional<double> scale);

}  // namespace torchrun
