// Layers on libtorch's own fused, quantised and bf16 operators. They are found by name, since an SDK may lack them.
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/quantize_per_channel.h>
#include <ATen/ops/zeros.h>

#include <mutex>

#include "optimize/layer.h"

namespace torchrun {
namespace {

class NamedOperator {
 public:
  NamedOperator(const char* name, const char* overload = "")
      : handle_(c10::Dispatcher::singleton().findSchemaOrThrow(name, overload)) {}

  template <typename... Arguments>
  c10::IValue operator()(Arguments&&... arguments) const {
    torch::jit::Stack stack{c10::IValue(std::forward<Arguments>(arguments))...};
    handle_.callBoxed(stack);
    return std::move(stack.back());
  }

 private:
  c10::OperatorHandle handle_;
};

// An activation as oneDNN's pointwise operators spell it.
struct PostOp {
  std::string name;
  c10::List<std::optional<at::Scalar>> scalars;
  std::string algorithm;

  explicit PostOp(Activation activation) {
    static constexpr const char* kNames[] = {"none", "relu", "hardtanh", "gelu", "gelu", "swish"};
    name = kNames[static_cast<int>(activation)];
    if (name == "gelu") algorithm = activation == Activation::kGeluTanh ? "tanh" : "none";
    if (activation == Activation::kRelu6) {
      scalars.push_back(at::Scalar(0.0));
      scalars.push_back(at::Scalar(6.0));
    }
  }
};

class OneDnnLinear final : public Layer {
 public:
  using Layer::Layer;

 private:
  const char* name() const override { return "torchrun::onednn_linear"; }

  at::Tensor RunUsual(const at::Tensor& input, const at::Tensor& residual, at::IntArrayRef shape) const override {
    static const NamedOperator reorder("mkldnn::_reorder_linear_weight"), unary("mkldnn::_linear_pointwise"),
        binary("mkldnn::_linear_pointwise", "binary");
    const at::Tensor rows = input.reshape({-1, input.size(-1)});
    // The best layout depends on the input, so it is chosen at the first call.
    std::call_once(reordered_, [&] { weight_ = reorder(spec_.weight.contiguous(), rows.size(0)).toTensor(); });
    if (!residual.defined())
      return unary(rows, weight_, spec_.bias, post_.name, post_.scalars, post_.algorithm).toTensor().view(shape);
    return Finish(binary(rows, residual.reshape({-1, shape.back()}), weight_, spec_.bias, "add").toTensor().view(shape),
                  {});
  }

  const PostOp post_{spec_.activation};
  mutable std::once_flag reordered_;
  mutable at::Tensor weight_;
};

class OneDnnConvolution final : public Layer {
 public:
  using Layer::Layer;

 private:
  const char* name() const override { return "torchrun::onednn_conv"; }

  at::Tensor RunUsual(const at::Tensor& input, const at::Tensor& residual, at::IntArrayRef) const override {
    static const NamedOperator reorder("mkldnn::_reorder_convolution_weight"), unary("mkldnn::_convolution_pointwise"),
        binary("mkldnn::_convolution_pointwise", "binary");
    const LayerSpec& s = spec_;
    const at::Tensor image = input.contiguous(at::MemoryFormat::ChannelsLast);
    std::call_once(reordered_, [&] {
      weight_ = reorder(s.weight, s.padding, s.stride, s.dilation, s.groups, image.sizes().vec()).toTensor();
    });
    if (!residual.defined()) {
      return unary(image, weight_, s.bias, s.padding, s.stride, s.dilation, s.groups, post_.name, post_.scalars,
                   post_.algorithm)
          .toTensor();
    }
    // After a sum, it fuses ReLU alone.
    const bool is_relu = s.activation == Activation::kRelu;
    const at::Tensor output =
        binary(image, residual.contiguous(at::MemoryFormat::ChannelsLast), weight_, s.bias, s.padding, s.stride,
               s.dilation, s.groups, "add", c10::IValue(), is_relu ? c10::IValue("relu") : c10::IValue(),
               PostOp(Activation::kNone).scalars, c10::IValue())
            .toTensor();
    return is_relu ? output : Finish(output, {});
  }

  const PostOp post_{spec_.activation};
  mutable std::once_flag reordered_;
  mutable at::Tensor weight_;
};

// Weights have a scale for each output. libtorch gives the whole input one scale, so that one large token
// would cost the others their bits: each row is therefore normalised first.
class Int8Linear final : public Layer {
 public:
  explicit Int8Linear(const LayerSpec& spec) : Layer(spec) {
    const at::Tensor scales = spec.weight.abs().amax(1).clamp_min(1e-12).div(127).to(at::kDouble);
    const at::Tensor weight =
        at::quantize_per_channel(spec.weight.contiguous(), scales, at::zeros(scales.sizes(), at::kLong), 0, at::kQInt8);
    packed_ = NamedOperator("quantized::linear_prepack")(weight, c10::IValue());
    if (spec.bias) bias_ = spec.bias->contiguous();
  }

 private:
  const char* name() const override { return "torchrun::int8_linear"; }

  at::Tensor RunUsual(const at::Tensor& input, const at::Tensor& residual, at::IntArrayRef shape) const override {
    static const NamedOperator linear("quantized::linear_dynamic");
#ifdef __x86_64__
    constexpr bool kSevenBits = true;  // AVX2's multiplication saturates on 8
#else
    constexpr bool kSevenBits = false;
#endif
    const int64_t depth = input.size(-1), rows = input.numel() / depth;
    const at::Tensor normalised = Floats({rows, depth}), scales = Floats({rows});
    kernels::NormaliseRows(DataOf(input.contiguous()), rows, depth, DataOf(normalised), DataOf(scales));
    const at::Tensor output = linear(normalised, packed_, kSevenBits).toTensor().contiguous();
    const at::Tensor added = residual.defined() ? residual.contiguous() : residual;
    kernels::RescaleRows(DataOf(output), rows, shape.back(), DataOf(scales),
                         {DataOf(bias_), DataOf(added), spec_.activation});
    return output.view(shape);
  }

  c10::IValue packed_;
  at::Tensor bias_;
};

class Bf16 final : public Layer {
 public:
  explicit Bf16(const LayerSpec& spec) : Layer(spec), weight_(spec.weight.to(at::kBFloat16)) {
    if (spec.bias) bias_ = spec.bias->to(at::kBFloat16);
  }

 private:
  const char* name() const override { return spec_.is_convolution() ? "torchrun::bf16_conv" : "torchrun::bf16_linear"; }

  at::Tensor RunUsual(const at::Tensor& input, const at::Tensor& residual, at::IntArrayRef) const override {
    return Finish(Apply(input.to(at::kBFloat16), weight_, bias_).to(at::kFloat), residual);
  }

  const at::Tensor weight_;
  std::optional<at::Tensor> bias_;
};

}  // namespace

std::unique_ptr<Layer> OneDnnLayer(const LayerSpec& spec) {
  if (!c10::Dispatcher::singleton().findSchema({"mkldnn::_linear_pointwise", ""})) return nullptr;
  if (spec.is_convolution()) return std::make_unique<OneDnnConvolution>(spec);
  return std::make_unique<OneDnnLinear>(spec);
}

std::unique_ptr<Layer> Int8Layer(const LayerSpec& spec) {
  return spec.is_convolution() || !CanRunKernels() ? nullptr : std::make_unique<Int8Linear>(spec);
}

std::unique_ptr<Layer> Bf16Layer(const LayerSpec& spec) { return std::make_unique<Bf16>(spec); }

}  // namespace torchrun
