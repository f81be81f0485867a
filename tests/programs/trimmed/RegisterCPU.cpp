#include <ATen/core/Tensor.h>
#include <torch/library.h>

#include "small.h"

namespace at {
namespace {

Tensor wrapper_CPU__outer(const Tensor& x) { return _ops::inner_scaled::call(x).add(1); }
Tensor wrapper_CPU_twice_outer(const Tensor& x, c10::SymInt times) { return x.mul(times.expect_int()); }
Tensor wrapper_CPU_scaled_inner(const Tensor& x) { return _ops::innermost::call(x).mul(10); }
Tensor wrapper_CPU__innermost(const Tensor& x) { return x.neg(); }
Tensor wrapper_CPU_other_inner(const Tensor&) { throw std::runtime_error("the code of inner.other"); }
Tensor wrapper_SparseCPU__outer(const Tensor& x) { return x.to_dense(); }
std::string wrapper_CompositeExplicitAutograd__greet() { return kGreeting; }

}  // namespace

TORCH_LIBRARY_IMPL(small, CPU, m) {
  m.impl("outer", TORCH_FN(wrapper_CPU__outer));
  m.impl("outer.twice", TORCH_FN(wrapper_CPU_twice_outer));
  m.impl("inner.scaled", TORCH_FN(wrapper_CPU_scaled_inner));
  m.impl("inner.other", TORCH_FN(wrapper_CPU_other_inner));
  m.impl("small::innermost", TORCH_FN(wrapper_CPU__innermost));
}

TORCH_LIBRARY_IMPL(small, SparseCPU, m) { m.impl("outer", TORCH_FN(wrapper_SparseCPU__outer)); }

TORCH_LIBRARY_IMPL(small, CompositeExplicitAutograd, m) {
  m.impl("greet", TORCH_FN(wrapper_CompositeExplicitAutograd__greet));
}

}  // namespace at
