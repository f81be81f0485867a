// Between libtorch's tensors and the kernels' views of memory.
#pragma once

#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include "kernels/image.h"
#include "lowering/buffer_pool.h"

namespace torchrun {

inline bool IsOrdinary(const at::Tensor& tensor) {
  return tensor.defined() && tensor.is_cpu() && tensor.layout() == at::kStrided && !tensor.is_nested() &&
         !tensor.is_neg() && tensor.numel() > 0;
}

inline const at::Tensor* UsualFloats(const c10::IValue& value) {
  const at::Tensor* tensor = value.isTensor() ? &value.toTensor() : nullptr;
  return tensor && IsOrdinary(*tensor) && tensor->scalar_type() == at::kFloat ? tensor : nullptr;
}

inline float* DataOf(const at::Tensor& tensor) {
  return tensor.defined() ? static_cast<float*>(tensor.data_ptr()) : nullptr;
}

inline at::Tensor NewFloats(at::IntArrayRef shape) {
  return at::detail::empty_generic(shape, ReuseBuffers::Allocator(), c10::DispatchKeySet(c10::DispatchKey::CPU),
                                   at::kFloat, std::nullopt);
}

inline at::Tensor NewFloats(at::IntArrayRef shape, at::IntArrayRef strides) {
  return at::detail::empty_strided_generic(shape, strides, ReuseBuffers::Allocator(),
                                           c10::DispatchKeySet(c10::DispatchKey::CPU), at::kFloat);
}

// Images are [batch][channel][height][width], or [batch][channel][width].
inline kernels::Image ImageOf(const at::Tensor& tensor) {
  const auto sizes = tensor.sizes(), strides = tensor.strides();
  const bool is_flat = sizes.size() == 3;
  const int64_t x_stride = sizes.back() == 1 ? sizes[1] : strides.back();
  const int64_t height = is_flat ? 1 : sizes[2], y_stride = height == 1 ? sizes.back() * x_stride : strides[2];
  return {DataOf(tensor), sizes[0], height,
          sizes.back(),   sizes[1], sizes[0] == 1 ? height * y_stride : strides[0],
          y_stride,       x_stride, sizes[1] == 1 ? 1 : strides[1]};
}

inline bool IsChannelsLast(const at::Tensor& image) { return image.size(1) > 1 && image.stride(1) == 1; }

// Channels-last.
inline at::Tensor NewImage(int64_t rank, int64_t images, int64_t channels, int64_t height, int64_t width) {
  if (rank == 3) return NewFloats({images, channels, width}, {width * channels, 1, channels});
  return NewFloats({images, channels, height, width}, {height * width * channels, 1, width * channels, channels});
}

// The rows along the last axis. If they are not evenly spaced, the tensor is replaced by a copy.
inline kernels::In RowsOf(at::Tensor& tensor) {
  const auto sizes = tensor.sizes(), strides = tensor.strides();
  int64_t row_stride = sizes.back(), rows = 1;
  bool is_even = sizes.back() == 1 || strides.back() == 1;
  for (int64_t axis = tensor.dim() - 2; axis >= 0; rows *= sizes[axis--]) {
    if (rows == 1 && sizes[axis] > 1) row_stride = strides[axis];
    is_even &= sizes[axis] == 1 || strides[axis] == rows * row_stride;
  }
  if (is_even) return {DataOf(tensor), row_stride};
  tensor = tensor.contiguous();
  return {DataOf(tensor), tensor.size(-1)};
}

// An operator that is found by name, since an SDK may lack it.
class NamedOperator {
 public:
  NamedOperator(const char* name, const char* overload = "")
      : handle_(c10::Dispatcher::singleton().findSchemaOrThrow(name, overload)) {}

  template <typename... Arguments>
  torch::jit::Stack AllResults(Arguments&&... arguments) const {
    torch::jit::Stack stack{c10::IValue(std::forward<Arguments>(arguments))...};
    handle_.callBoxed(stack);
    return stack;
  }

  template <typename... Arguments>
  c10::IValue operator()(Arguments&&... arguments) const {
    return std::move(AllResults(std::forward<Arguments>(arguments)...).back());
  }

 private:
  c10::OperatorHandle handle_;
};

}  // namespace torchrun
