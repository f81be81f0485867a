// The weights of a model that was saved quantised.
#pragma once

#include "lowering/weight_store.h"

namespace torchrun {

// From the packed parameters of quantized::linear, or of quantized::conv2d.
TorchFilters UnpackQuantised(const c10::IValue& packed, bool is_convolution);
LazyFilters LazyQuantised(const c10::IValue& packed, bool is_convolution);

// The int8 kernel if it can give these weights, and inputs of so many levels, exactly. Otherwise fp32's.
const kernels::Kernel& KernelForSaved(const TorchFilters& filters, int levels);

}  // namespace torchrun
