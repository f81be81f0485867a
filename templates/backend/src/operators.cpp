// The operators that run on the device. Every other one falls back to the CPU.
#include <ATen/core/Tensor.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/add_ops.h>
#include <ATen/ops/addmm_ops.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/mm_ops.h>
#include <ATen/record_function.h>
#include <torch/library.h>

#include "driver.h"
#include "runtime.h"

namespace torch_mydevice {
namespace {

using at::IntArrayRef;
using at::Scalar;
using at::Tensor;

void Fallback(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  RECORD_USER_SCOPE(FallbackScope(c10::toString(op.operator_name())));
  // libtorch's fallback overlooks a list of indices that TorchScript made, and leaves it on the device.
  for (auto argument = stack->end() - op.schema().arguments().size(); argument != stack->end(); ++argument) {
    if (!argument->isList() || *argument->toList().elementType() != *c10::OptionalType::ofTensor()) continue;
    c10::List<std::optional<Tensor>> on_host;
    for (const c10::IValue& index : argument->toListRef())
      on_host.push_back(index.isTensor() && index.toTensor().defined() ? std::optional(index.toTensor().cpu())
                                                                       : std::nullopt);
    *argument = on_host;
  }
  at::native::cpu_fallback(op, stack, /*error_on_views=*/true);
}

// For the arguments that a kernel does not handle.
template <typename Operator>
using OnCpu = at::native::call_fallback_fn<&Fallback, Operator>;

template <typename... Tensors>
bool AreFloatsHere(const Tensors&... tensors) {
  return ((tensors.device() == kDevice && tensors.scalar_type() == at::kFloat && tensors.numel() > 0) && ...);
}

Tensor& AddOut(const Tensor& a, const Tensor& b, const Scalar& alpha, Tensor& out) {
  if (!AreFloatsHere(a, b, out) || a.sizes() != out.sizes() || b.sizes() != out.sizes() || !out.is_contiguous())
    return OnCpu<at::_ops::add_out>::call(a, b, alpha, out);
  const Tensor left = a.contiguous(), right = b.contiguous();
  driver::Launch(driver::Add{left.data_ptr<float>(), right.data_ptr<float>(), out.data_ptr<float>(), alpha.toFloat(),
                             out.numel()});
  return out;
}

bool SuitMatmul(const Tensor& a, const Tensor& b, const Tensor& out) {
  return AreFloatsHere(a, b, out) && a.dim() == 2 && b.dim() == 2 && a.size(1) == b.size(0) &&
         out.sizes() == IntArrayRef{a.size(0), b.size(1)} && out.is_contiguous();
}

driver::Matrix MatrixOf(const Tensor& tensor) { return {tensor.data_ptr<float>(), tensor.stride(0), tensor.stride(1)}; }

Tensor& Multiply(const Tensor& a, const Tensor& b, driver::Matrix bias, Tensor& out) {
  driver::Launch(
      driver::Matmul{MatrixOf(a), MatrixOf(b), bias, out.data_ptr<float>(), a.size(0), a.size(1), b.size(1)});
  return out;
}

Tensor& MmOut(const Tensor& a, const Tensor& b, Tensor& out) {
  return SuitMatmul(a, b, out) ? Multiply(a, b, {}, out) : OnCpu<at::_ops::mm_out>::call(a, b, out);
}

Tensor& AddmmOut(const Tensor& bias, const Tensor& a, const Tensor& b, const Scalar& beta, const Scalar& alpha,
                 Tensor& out) {
  if (!SuitMatmul(a, b, out) || !AreFloatsHere(bias) || !beta.equal(1) || !alpha.equal(1))
    return OnCpu<at::_ops::addmm_out>::call(bias, a, b, beta, alpha, out);
  return Multiply(a, b, MatrixOf(bias.expand(out.sizes())), out);
}

// Every convolution comes here. libtorch's own kernel for it only throws, and outranks the fallback.
Tensor Convolution(const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias, IntArrayRef stride,
                   IntArrayRef padding, IntArrayRef dilation, bool transposed, IntArrayRef output_padding,
                   int64_t groups) {
  RECORD_USER_SCOPE(FallbackScope("aten::convolution_overrideable"));
  const Tensor host_bias = bias && bias->defined() ? bias->cpu() : Tensor();
  return at::convolution(input.cpu(), weight.cpu(), host_bias, stride, padding, dilation, transposed, output_padding,
                         groups)
      .to(kDevice);
}

}  // namespace

// libtorch makes `a + b` and `a += b` out of add.out, and likewise for most operators.
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("add.out", AddOut);
  m.impl("mm.out", MmOut);
  m.impl("addmm.out", AddmmOut);
  m.impl("convolution_overrideable", Convolution);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&Fallback>()); }

}  // namespace torch_mydevice
