// An embedding whose table is packed as a linear layer's weights are, so that a layer that is tied to it can share
// them. Its input is the ids.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

KindPtr Embedding(int64_t rows, int64_t features, std::shared_ptr<const PackedWeights> table);

}  // namespace torchrun::plan
