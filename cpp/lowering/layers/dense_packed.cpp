// Linear layers and convolutions on our kernels.
#include <ATen/ops/elu.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/hardsigmoid.h>
#include <ATen/ops/hardswish.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/mish.h>
#include <ATen/ops/silu.h>

#include <mutex>

#include "kernels/sliding.h"
#include "kernels/winograd.h"
#include "lowering/buffer_pool.h"
#include "lowering/layers/dense.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

using kernels::Activation;

at::Tensor ActivatePlainly(const at::Tensor& x, const Activation& activation) {
  // clang-format off
  switch (activation.kind) {
    case Activation::kNone: break;
    case Activation::kClamp: return x.clamp_(activation.low, activation.high);
    case Activation::kLeakyRelu: return at::leaky_relu(x, activation.slope);
    case Activation::kElu: return at::elu(x, activation.slope);
    case Activation::kGelu: return at::gelu(x);
    case Activation::kGeluTanh: return at::gelu(x, "tanh");
    case Activation::kSilu: return at::silu(x);
    case Activation::kMish: return at::mish(x);
    case Activation::kSigmoid: return x.sigmoid();
    case Activation::kTanh: return x.tanh();
    case Activation::kHardSwish: return at::hardswish(x);
    case Activation::kHardSigmoid: return at::hardsigmoid(x);
  }
  // clang-format on
  return x;
}

// Otherwise the sum's type depends on whether it was in place.
bool SumsToFloats(const at::Tensor& residual) {
  return residual.scalar_type() == at::kFloat || c10::isIntegralType(residual.scalar_type(), /*includeBool=*/true);
}

kernels::Image ImageOfWeight(const at::Tensor& weight) {
  return ImageOf(weight.dim() == 2 ? weight.unsqueeze(2) : weight);
}

class PackedDense {
 public:
  PackedDense(const DenseSpec& spec, const kernels::Kernel& kernel, bool allows_winograd)
      : spec_(spec), kernel_(kernel), inputs_(spec.groups * spec.group_inputs()), outputs_(spec.outputs()) {
    if (spec.is_depthwise()) {
      depthwise_.emplace(ImageOfWeight(spec.filters.weight), DataOf(spec.filters.bias));
    } else {
      weights_.emplace(Pack(spec.filters, kernel, spec.groups));
    }
    may_use_winograd_ = allows_winograd && weights_;
    spec_.filters = {};
  }

  bool Run(Call& call) const {
    const c10::IValue& given = call.inputs[0];
    if (!given.isTensor()) return false;
    const at::Tensor& tensor = given.toTensor();
    // An empty batch gives an empty answer.
    const bool is_empty = tensor.numel() == 0 && tensor.scalar_type() == at::kFloat && tensor.dim() > 1;
    if (!call.Floats(0) && !is_empty) return false;
    const bool is_unbatched = spec_.rank && tensor.dim() == spec_.rank - 1;
    at::Tensor input = is_unbatched ? tensor.unsqueeze(0) : tensor;
    const at::Tensor output = NewOutput(input);
    if (!output.defined() || (is_empty && output.numel())) return false;

    const at::Tensor* residual = call.Floats(1);
    const bool fuses = call.inputs[1].isNone() || (!is_unbatched && residual && residual->sizes() == output.sizes());
    if (!fuses && !SumsToFloats(call.inputs[1].toTensor())) return false;
    if (!is_empty && !Compute(call, input, fuses ? residual : nullptr, fuses ? spec_.activation : Activation{}, output))
      return false;
    const at::Tensor answer = is_unbatched ? output.squeeze(0) : output;
    call.outputs = {fuses ? answer : FinishPlainly(answer, call.inputs[1], spec_.activation, spec_.residual_is_last)};
    return true;
  }

 private:
  // Undefined if the input does not fit.
  at::Tensor NewOutput(const at::Tensor& input) const {
    if (!spec_.rank) {
      if (input.dim() == 0 || input.size(-1) != inputs_) return {};
      at::DimVector shape(input.sizes());
      shape.back() = outputs_;
      return NewFloats(shape);
    }
    if (input.dim() != spec_.rank || input.size(1) != inputs_) return {};
    const int64_t height = spec_.window.y.Outputs(spec_.rank == 4 ? input.size(2) : 1);
    const int64_t width = spec_.window.x.Outputs(input.size(-1));
    return height && width ? NewImage(spec_.rank, input.size(0), outputs_, height, width) : at::Tensor();
  }

  const char* OperationName() const {
    static constexpr const char* kNames[][2] = {{"packed_linear", "packed_conv"},
                                                {"fp16_linear", "fp16_conv"},
                                                {"bf16_linear", "bf16_conv"},
                                                {"int8_linear", "int8_conv"}};
    return kNames[static_cast<int>(kernel_.precision)][spec_.rank != 0];
  }

  bool Compute(Call& call, at::Tensor& input, const at::Tensor* given_residual, const Activation& activation,
               const at::Tensor& output) const {
    const bool uses_winograd =
        may_use_winograd_ && kernels::Winograd::PaysFor(output.size(0), output.size(2), output.size(3));
    depthwise_ ? call.Serve("depthwise_conv")
               : call.Serve(uses_winograd ? "packed_conv3x3" : OperationName(), kernel_.name);
    at::Tensor residual;
    if (given_residual) residual = spec_.rank ? ChannelsAsLastAxis(*given_residual) : *given_residual;
    const kernels::Epilogue epilogue{activation, given_residual ? RowsOf(residual) : kernels::In{},
                                     spec_.residual_is_last};
    const kernels::Out out{DataOf(output), outputs_};
    const kernels::Image image =
        spec_.rank ? ImageOf(input) : kernels::Image::OfRows(RowsOf(input), input.numel() / inputs_, inputs_);
    if (depthwise_) depthwise_->Convolve(call.context, image, spec_.window, out, epilogue);
    if (uses_winograd) Transformed().Convolve(call.context, image, spec_.window, out, epilogue);
    if (depthwise_ || uses_winograd) return true;
    kernels::Quantisation quantisation = spec_.quantisation;
    if (const at::Tensor* saved = call.quantised_input) {
      quantisation = {kernels::Quantisation::kFixed, 255, static_cast<float>(saved->q_scale()),
                      static_cast<int>(saved->q_zero_point())};
    }
    return kernels::Convolve(call.context, image, spec_.window, *weights_, out, epilogue, quantisation);
  }

  static at::Tensor ChannelsAsLastAxis(const at::Tensor& image) {
    return image.dim() == 4 ? image.permute({0, 2, 3, 1}) : image.transpose(1, 2);
  }

  // At its first use, since it is four times the size.
  const kernels::Winograd& Transformed() const {
    std::call_once(transformed_, [&] {
      const ReuseBuffers exact_size(false);
      winograd_.emplace(KernelContext(), *weights_);
    });
    return *winograd_;
  }

  DenseSpec spec_;
  const kernels::Kernel& kernel_;
  const int64_t inputs_, outputs_;
  std::optional<kernels::Depthwise> depthwise_;
  std::optional<kernels::Weights> weights_;
  bool may_use_winograd_;
  mutable std::once_flag transformed_;
  mutable std::optional<kernels::Winograd> winograd_;
};

}  // namespace

kernels::Weights Pack(const Filters& filters, const kernels::Kernel& kernel, int64_t groups) {
  const float* scales = kernel.precision == kernels::Precision::kInt8 ? DataOf(filters.scales) : nullptr;
  return {KernelContext(), *kernel.gemm, ImageOfWeight(filters.weight), DataOf(filters.bias), groups, scales};
}

Layer PackedLayer(const DenseSpec& spec, const kernels::Kernel& kernel, bool winograd) {
  return [layer = std::make_shared<PackedDense>(spec, kernel, winograd)](Call& call) { return layer->Run(call); };
}

at::Tensor FinishPlainly(at::Tensor output, const c10::IValue& residual, const Activation& activation,
                         bool residual_is_last) {
  if (residual.isNone()) return ActivatePlainly(output, activation);
  return residual_is_last ? ActivatePlainly(output, activation).add(residual.toTensor())
                          : ActivatePlainly(output.add(residual.toTensor()), activation);
}

}  // namespace torchrun
