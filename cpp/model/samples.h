// A data set: a folder in which each .npy or .npz file holds the arguments of one call.
#pragma once

#include "model/method.h"

namespace torchrun {

// The names within the folder, sorted. There is at least one.
std::vector<std::string> ListSamples(const std::string& folder);
// The tensors own their memory.
Stack ReadSample(const std::string& path, const Method& method);

}  // namespace torchrun
