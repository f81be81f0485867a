#include "lowering/patterns/onednn.h"

#include <cmath>
#include <mutex>

#include "lowering/bridge.h"
#include "lowering/lent_memory.h"
#include "lowering/patterns/named_operator.h"

namespace torchrun {
namespace {

using kernels::Activation;

// The Arm Compute Library turns a NaN into minus infinity in the channels that fill only part of its last tile.
bool WouldLoseNaN([[maybe_unused]] const plan::Value& input) {
#ifdef __aarch64__
  return !std::isfinite(ToLibtorch(input).toTensor().sum().item<float>());
#else
  return false;
#endif
}

class OneDnnKind final : public plan::Ruled<OneDnnKind> {
 public:
  OneDnnKind(const plan::DenseLayer& layer, at::Tensor weight, at::Tensor bias)
      : layer_(layer),
        given_weight_(std::move(weight)),
        bias_(bias.defined() ? c10::IValue(bias.contiguous()) : c10::IValue()) {}

  std::optional<plan::Axes> Admit(plan::Inputs inputs) const {
    const std::optional<plan::Tensor> input = inputs[0].AsFloats();
    const std::optional<plan::Axes> sizes = input ? layer_.OutputSizes(input->sizes) : std::nullopt;
    if (!sizes || WouldLoseNaN(inputs[0])) return std::nullopt;
    if (inputs.size() == 1) return sizes;
    const std::optional<plan::Tensor> residual = inputs[1].AsFloats();
    return residual && residual->sizes == *sizes ? sizes : std::nullopt;
  }

  void Run(const plan::Axes& sizes, plan::Call& call) const {
    call.Begin(layer_.rank ? "onednn_conv" : "onednn_linear", "onednn", {});
    const at::Tensor input = ToLibtorch(call.inputs[0]).toTensor();
    const at::Tensor residual = call.inputs.size() > 1 ? ToLibtorch(call.inputs[1]).toTensor() : at::Tensor();
    // The best layout depends on the input, so it is chosen at the first call.
    std::call_once(reordered_, [&] { weight_ = Reordered(input); });
    const LendArena lend(call);
    call.outputs[0] = ToPlan(layer_.rank ? Convolve(input, residual)
                                         : Multiply(input, residual).view(at::IntArrayRef(sizes.begin(), sizes.end())));
  }

 private:
  std::vector<int64_t> Both(int64_t kernels::Span::* field) const {
    return {layer_.window.y.*field, layer_.window.x.*field};
  }

  at::Tensor Reordered(const at::Tensor& input) const {
    if (!layer_.rank)
      return NamedOperator("mkldnn::_reorder_linear_weight")(given_weight_.contiguous(), input.numel() / layer_.inputs)
          .toTensor();
    return NamedOperator("mkldnn::_reorder_convolution_weight")(given_weight_, padding_, stride_, dilation_,
                                                                layer_.groups, input.sizes().vec())
        .toTensor();
  }

  at::Tensor Multiply(const at::Tensor& input, const at::Tensor& residual) const {
    static const NamedOperator unary("mkldnn::_linear_pointwise"), binary("mkldnn::_linear_pointwise", "binary");
    const at::Tensor rows = input.reshape({-1, layer_.inputs});
    if (residual.defined())
      return binary(rows, residual.reshape({-1, layer_.outputs}), weight_, bias_, "add").toTensor();
    return unary(rows, weight_, bias_, activation_, no_scalars_, algorithm_).toTensor();
  }

  at::Tensor Convolve(const at::Tensor& input, const at::Tensor& residual) const {
    static const NamedOperator unary("mkldnn::_convolution_pointwise"),
        binary("mkldnn::_convolution_pointwise", "binary");
    const at::Tensor image = input.contiguous(at::MemoryFormat::ChannelsLast);
    if (!residual.defined()) {
      return unary(image, weight_, bias_, padding_, stride_, dilation_, layer_.groups, activation_, no_scalars_,
                   algorithm_)
          .toTensor();
    }
    return binary(image, residual.contiguous(at::MemoryFormat::ChannelsLast), weight_, bias_, padding_, stride_,
                  dilation_, layer_.groups, "add", c10::IValue(), c10::IValue(), no_scalars_, c10::IValue())
        .toTensor();
  }

  const plan::DenseLayer layer_;
  const at::Tensor given_weight_;
  const c10::IValue bias_;
  const std::vector<int64_t> padding_ = Both(&kernels::Span::before), stride_ = Both(&kernels::Span::stride),
                             dilation_ = Both(&kernels::Span::dilation);
  const Activation::Kind kind_ = layer_.activation.kind;
  const std::string activation_ = kind_ == Activation::kNone ? "none" : kind_ == Activation::kSilu ? "swish" : "gelu";
  const std::string algorithm_ = kind_ == Activation::kGelu ? "none" : kind_ == Activation::kGeluTanh ? "tanh" : "";
  const c10::List<std::optional<at::Scalar>> no_scalars_;
  mutable std::once_flag reordered_;
  mutable at::Tensor weight_;
};

}  // namespace

bool OneDnnServes(const plan::DenseLayer& layer) {
  const auto& [y, x] = layer.window;
  return c10::Dispatcher::singleton().findSchema({"mkldnn::_linear_pointwise", ""}) && layer.rank != 3 &&
         y.before == y.after && x.before == x.after;
}

bool OneDnnApplies(const Activation& activation) {
  return activation.kind == Activation::kGelu || activation.kind == Activation::kGeluTanh ||
         activation.kind == Activation::kSilu;
}

plan::KindPtr OneDnnDense(const plan::DenseLayer& layer, at::Tensor weight, at::Tensor bias) {
  return std::make_shared<OneDnnKind>(layer, std::move(weight), std::move(bias));
}

}  // namespace torchrun
