// The arguments that a request runs on, where its caller has passed none.
#pragma once

#include "base/inputs/signature.h"
#include "base/settings.h"

namespace torchrun {

// One file of a data set. An .npy holds the first argument, and an .npz any of them, in order or by name.
GivenArguments ReadSample(const std::string& path, const MethodSignature& method);

// From the option "input", else the first sample of the data set, else the method's example.
GivenArguments ArgumentsForRequest(const MethodSignature& method, const Settings& settings);

}  // namespace torchrun
