#pragma once

#include <string>

namespace torchrun {

// Loads a library of operators: the user's own, or one out of torchvision's or torchaudio's wheel.
void LoadOperatorLibrary(const std::string& path);
// Libraries are linked to libtorch.so, which the runner has no use for, and have no run path that leads to it.
void OfferLibtorch();

}  // namespace torchrun
