#include "optimize/layer.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/hardtanh.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/silu.h>
#include <ATen/record_function.h>

namespace torchrun {
namespace {

// Empty where the input is not one that every implementation takes.
at::DimVector UsualOutputShape(const LayerSpec& spec, const at::Tensor& input) {
  if (input.scalar_type() != at::kFloat || !input.is_cpu() || input.layout() != at::kStrided || input.is_nested() ||
      input.is_neg() || input.dim() == 0 || input.numel() == 0) {
    return {};
  }
  at::DimVector shape(input.sizes());
  if (!spec.is_convolution()) {
    if (shape.back() != spec.weight.size(1)) return {};
    shape.back() = spec.weight.size(0);
    return shape;
  }
  if (shape.size() != 4 || shape[1] != spec.weight.size(1) * spec.groups) return {};
  shape[1] = spec.weight.size(0);
  for (int axis = 0; axis < 2; ++axis) {
    const int64_t room =
        shape[2 + axis] + 2 * spec.padding[axis] - spec.dilation[axis] * (spec.weight.size(2 + axis) - 1) - 1;
    if (room < 0) return {};
    shape[2 + axis] = room / spec.stride[axis] + 1;
  }
  return shape;
}

}  // namespace

at::Tensor Layer::Run(const at::Tensor& input, const at::Tensor& residual) const {
  RECORD_FUNCTION(name(), c10::ArrayRef<const c10::IValue>{});
  const at::DimVector shape = UsualOutputShape(spec_, input);
  const bool residual_fits =
      !residual.defined() || (residual.scalar_type() == at::kFloat && residual.layout() == at::kStrided &&
                              !residual.is_neg() && residual.sizes().equals(shape));
  if (!shape.empty() && residual_fits) return RunUsual(input, residual, shape);
  return Finish(Apply(input, spec_.weight, spec_.bias), residual);
}

at::Tensor Layer::Apply(const at::Tensor& input, const at::Tensor& weight,
                        const std::optional<at::Tensor>& bias) const {
  if (!spec_.is_convolution()) return at::linear(input, weight, bias);
  return at::conv2d(input, weight, bias, spec_.stride, spec_.padding, spec_.dilation, spec_.groups);
}

at::Tensor Layer::Finish(at::Tensor output, const at::Tensor& residual) const {
  if (residual.defined()) output = output.add(residual);
  switch (spec_.activation) {
    case Activation::kNone:
      break;
    case Activation::kRelu:
      return output.relu_();
    case Activation::kRelu6:
      return at::hardtanh_(output, 0, 6);
    case Activation::kGelu:
      return at::gelu_(output);
    case Activation::kGeluTanh:
      return at::gelu_(output, "tanh");
    case Activation::kSilu:
      return at::silu_(output);
  }
  return output;
}

}  // namespace torchrun
