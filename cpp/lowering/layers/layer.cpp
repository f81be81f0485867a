#include "lowering/layers/layer.h"

#include <c10/core/CPUAllocator.h>

#include "lowering/layers/tensors.h"
#include "lowering/threads.h"

namespace torchrun {
namespace {

const kernels::Kernel* SelectedVectors() {
  static const kernels::Kernel* const selected = kernels::Select(kernels::Operation::kVectors);
  return selected;
}

kernels::Memory AllocateFromLibtorch(size_t bytes) {
  const auto owner = std::make_shared<c10::DataPtr>(ReuseBuffers::Allocator()->allocate(bytes));
  return {owner, owner->get()};
}

}  // namespace

kernels::Context KernelContext() {
  const kernels::Kernel* selected = SelectedVectors();
  return {selected ? selected->vectors : nullptr, KernelThreads(), AllocateFromLibtorch};
}

const at::Tensor* Call::Floats(size_t index) const { return UsualFloats(inputs[index]); }

void Call::Serve(const char* operation_name, const char* kernel_name) {
  operation = operation_name;
  kernel = kernel_name;
  record_.emplace(at::RecordScope::FUNCTION);
  if (record_->isActive()) record_->before(std::string("torchrun::") + operation);
}

void Call::Serve(const char* operation_name) { Serve(operation_name, SelectedVectors()->name); }

}  // namespace torchrun
