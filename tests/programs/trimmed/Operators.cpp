#include <ATen/core/Tensor.h>
#include <ATen/ops/scalar_tensor.h>
#include <torch/library.h>

#include "small.h"

TORCH_LIBRARY(small, m) {
  m.def("outer(Tensor x) -> Tensor");
  m.def("outer.twice(Tensor x, SymInt times) -> Tensor");
  m.def("inner.scaled(Tensor x) -> Tensor");
  m.def("inner.other(Tensor x) -> Tensor");
  m.def("innermost(Tensor x) -> Tensor");
  m.def("greet() -> str");
}

static at::Tensor Call(const char* name, const char* overload, const at::Tensor& x) {
  return c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).typed<at::Tensor(const at::Tensor&)>().call(x);
}

at::Tensor at::_ops::inner_scaled::call(const Tensor& x) { return Call("small::inner", "scaled", x); }
at::Tensor at::_ops::innermost::call(const Tensor& x) { return Call("small::innermost", "", x); }

extern "C" double small_call_innermost() { return at::_ops::innermost::call(at::scalar_tensor(4)).item<double>(); }
