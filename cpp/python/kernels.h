// The kernels' table and rules, for `torchpkg estimate`. No kernel's code is in this module.
#pragma once

#include <pybind11/pybind11.h>

namespace torchrun {

void BindKernels(pybind11::module_& module);

}  // namespace torchrun
