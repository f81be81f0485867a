// A sample of a data set, as the arguments of one call.
#pragma once

#include "base/sample_files.h"
#include "lowering/model/method.h"

namespace torchrun {

// The tensors own their memory.
Stack ReadSample(const std::string& path, const Method& method);

}  // namespace torchrun
