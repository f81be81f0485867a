// Read once instead of by each of libtorch_cpu's thousand files.
#include <ATen/core/ATen_pch.h>
// PyTorch's own list stops short of the headers that cost the most.
#include <ATen/ATen.h>
#include <ATen/TensorIterator.h>
#include <torch/csrc/jit/ir/ir.h>
#include <torch/library.h>

// A registration block runs once, at load, yet optimising the long ones takes minutes.
// The kernels that it registers are other functions, and stay at -O2.
#ifdef __clang__
#undef TORCH_LIBRARY_IMPL
#define TORCH_LIBRARY_IMPL(ns, k, m) __attribute__((optnone)) _TORCH_LIBRARY_IMPL(ns, k, m, C10_UID)
#endif
