// A layer's weights in a file, in a layout that the file describes. A CPU whose kernel reads that layout uses them
// where they lie, and any other repacks them.
#pragma once

#include "plan/file/blobs.h"
#include "plan/packed_weights.h"

namespace torchrun::plan {

// In the layout of a CPU with these features. The bytes do not depend on the CPU that writes them.
Json WriteWeights(const kernels::Context& context, const PackedWeights& weights,
                  const std::vector<std::string_view>& features, BlobWriter& blobs);

std::shared_ptr<PackedWeights> ReadWeights(const kernels::Context& context, const Json& spelling,
                                           const MappedFile& file);

}  // namespace torchrun::plan
