// A layer is what runs in place of one or more of a graph's nodes.
#pragma once

#include <ATen/core/ivalue.h>
#include <ATen/core/stack.h>
#include <ATen/record_function.h>

#include "kernels/image.h"
#include "kernels/table.h"

namespace torchrun {

// With libtorch's threads and memory. It has no vector kernels on a CPU for which the table has none.
kernels::Context KernelContext();

// One run of a layer.
class Call {
 public:
  explicit Call(at::ArrayRef<c10::IValue> given) : inputs(given) {}

  // The input if it is a dense fp32 tensor that is not empty, else null.
  const at::Tensor* Floats(size_t index) const;
  // A layer says this once it knows that it will serve the call. The names go to profiles and reports.
  void Serve(const char* operation_name, const char* kernel_name);
  void Serve(const char* operation_name);  // on the vector kernels

  at::ArrayRef<c10::IValue> inputs;
  c10::SmallVector<at::Tensor, 3> outputs;
  kernels::Context context = KernelContext();
  const char *operation = nullptr, *kernel = nullptr;
  // Set where the first input was quantised, and has been turned into floats.
  const at::Tensor* quantised_input = nullptr;

 private:
  std::optional<at::RecordFunction> record_;
};

// False for inputs that it does not take.
using Layer = std::function<bool(Call&)>;

}  // namespace torchrun
