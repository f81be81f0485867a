// The kernels have no gradients. A program that asks for some must get them from plain libtorch, or get an error.
#pragma once

#include "lowering/model/convert.h"

namespace torchrun {

// Whether backward() could reach one of the arguments, with gradients on.
bool NeedGradients(const Stack& arguments);
// The same numbers, through which backward() fails. With no gradient at all, it would pass the weights by in silence.
at::Tensor FailingBackward(const at::Tensor& output);

}  // namespace torchrun
