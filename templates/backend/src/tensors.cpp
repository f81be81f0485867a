// The operators that no fallback can serve: making tensors, viewing them, and copying them.
#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_as_complex_native.h>
#include <ATen/ops/view_as_real_native.h>
#include <ATen/ops/view_native.h>
#include <ATen/record_function.h>
#include <torch/library.h>

#include "driver.h"
#include "runtime.h"

namespace torch_mydevice {
namespace {

using at::IntArrayRef;
using at::Tensor;
using driver::Direction;
using std::optional;

constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

Tensor Empty(IntArrayRef sizes, optional<at::ScalarType> type, optional<at::Layout>, optional<at::Device>,
             optional<bool>, optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(sizes, Allocator(), kKeys, c10::dtype_or_default(type), format);
}

Tensor EmptyStrided(IntArrayRef sizes, IntArrayRef strides, optional<at::ScalarType> type, optional<at::Layout>,
                    optional<at::Device>, optional<bool>) {
  return at::detail::empty_strided_generic(sizes, strides, Allocator(), kKeys, c10::dtype_or_default(type));
}

// From its first element to the end of its last.
size_t SpanBytes(const Tensor& tensor) {
  return at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize());
}

void GrowToFit(const Tensor& tensor) {
  const size_t needed = tensor.storage_offset() * tensor.itemsize() + SpanBytes(tensor);
  if (tensor.numel() > 0 && needed > tensor.storage().nbytes()) ResizeStorage(tensor.storage(), needed);
}

const Tensor& Resize(const Tensor& self, IntArrayRef sizes, optional<at::MemoryFormat> format) {
  if (self.sizes() != sizes) self.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  if (format) self.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  GrowToFit(self);
  return self;
}

Tensor& SetStrided(Tensor& self, at::Storage storage, int64_t offset, IntArrayRef sizes, IntArrayRef strides) {
  TORCH_CHECK(storage.device() == self.device(), "set_ cannot take memory from ", storage.device());
  c10::TensorImpl& impl = *self.unsafeGetTensorImpl();
  impl.set_storage_keep_dtype(std::move(storage));
  strides.empty() ? impl.set_sizes_contiguous(sizes) : impl.set_sizes_and_strides(sizes, strides);
  impl.set_storage_offset(offset);
  GrowToFit(self);
  return self;
}

Tensor& SetStorage(Tensor& self, at::Storage storage) {
  const int64_t count = storage.nbytes() / self.itemsize();
  return SetStrided(self, std::move(storage), 0, {count}, {});
}

Tensor& SetTensor(Tensor& self, const Tensor& source) {
  if (self.is_same(source)) return self;
  return SetStrided(self, source.storage(), source.storage_offset(), source.sizes(), source.strides());
}

// The same layout in host memory, gaps included, so that it can be written back.
Tensor Mirror(const Tensor& tensor) {
  const size_t bytes = SpanBytes(tensor);
  const Tensor span = at::empty({static_cast<int64_t>(bytes / tensor.itemsize())}, tensor.dtype());
  driver::Copy(span.data_ptr(), tensor.const_data_ptr(), bytes, Direction::kToHost);
  const Tensor mirror = span.as_strided(tensor.sizes(), tensor.strides());
  mirror._set_conj(tensor.is_conj());
  mirror._set_neg(tensor.is_neg());
  return mirror;
}

bool HaveSameBytes(const Tensor& a, const Tensor& b) {
  return a.dtype() == b.dtype() && a.sizes() == b.sizes() && a.strides() == b.strides() &&
         a.is_non_overlapping_and_dense() && a.is_conj() == b.is_conj() && a.is_neg() == b.is_neg();
}

// The CPU converts, broadcasts and rearranges.
Tensor CopyThroughHost(const Tensor& from, const Tensor& to) {
  const Tensor source = from.is_cpu() ? from : Mirror(from), target = to.is_cpu() ? to : Mirror(to);
  target.copy_(source);
  if (!to.is_cpu()) driver::Copy(to.data_ptr(), target.const_data_ptr(), SpanBytes(to), Direction::kToDevice);
  return to;
}

Tensor CopyFrom(const Tensor& from, const Tensor& to, bool /*non_blocking*/) {
  if (to.numel() == 0) return to;
  if (HaveSameBytes(from, to)) {
    const auto direction = from.is_cpu() ? Direction::kToDevice
                           : to.is_cpu() ? Direction::kToHost
                                         : Direction::kOnDevice;
    driver::Copy(to.data_ptr(), from.const_data_ptr(), SpanBytes(to), direction);
    return to;
  }
  if (from.is_cpu() || to.is_cpu()) return CopyThroughHost(from, to);
  RECORD_USER_SCOPE(FallbackScope("aten::copy_"));
  return CopyThroughHost(from, to);
}

Tensor CopyFromAndResize(const Tensor& from, const Tensor& to) {
  return CopyFrom(from, to.resize_(from.sizes()), false);
}

at::Scalar FirstElement(const Tensor& self) { return Mirror(self).item(); }

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", Empty);
  m.impl("empty_strided", EmptyStrided);
  m.impl("resize_", Resize);
  m.impl("set_.source_Storage", SetStorage);
  m.impl("set_.source_Storage_storage_offset", SetStrided);
  m.impl("set_.source_Tensor", SetTensor);
  m.impl("_copy_from", CopyFrom);
  m.impl("_copy_from_and_resize", CopyFromAndResize);
  m.impl("_local_scalar_dense", FirstElement);
  // A view changes only sizes and strides, so libtorch's own code serves.
  m.impl("as_strided", at::native::as_strided_tensorimpl);
  m.impl("view", at::native::view);
  m.impl("_reshape_alias", at::native::_reshape_alias);
  m.impl("unfold", at::native::unfold);
  m.impl("view_as_real", at::native::view_as_real);
  m.impl("view_as_complex", at::native::view_as_complex);
}

// libtorch resolves a lazy conjugate or negation by copying it, which would come back here without end.
TORCH_LIBRARY_IMPL(aten, Conjugate, m) { m.impl("_copy_from", torch::CppFunction::makeFallthrough()); }
TORCH_LIBRARY_IMPL(aten, Negative, m) { m.impl("_copy_from", torch::CppFunction::makeFallthrough()); }

}  // namespace torch_mydevice
