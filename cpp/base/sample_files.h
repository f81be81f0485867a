// The files of a data set: a folder in which each .npy or .npz file holds the arguments of one call.
#pragma once

#include <string>
#include <vector>

namespace torchrun {

// The names within the folder, sorted. There is at least one. Links are followed, and a folder is read once however
// many lead to it. What may be a sample, or hold some, and cannot be read is refused.
std::vector<std::string> ListSamples(const std::string& folder);

bool IsNpzName(const std::string& path);

}  // namespace torchrun
