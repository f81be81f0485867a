// Pooling. Each kind has the inputs of its operator in PyTorch. `rank` is that of the image: 3 or 4.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

KindPtr WindowPooling(int rank, bool averages);
// For sizes that divide the image's.
KindPtr AdaptivePooling(int rank);
// A mean over all the axes after the channels: the squeeze of squeeze-and-excite, and the end of most classifiers.
KindPtr MeanOverPixels();

}  // namespace torchrun::plan
