// The rewrites, by the names that --rewrites, reports and tuned configurations use.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace torchrun {

using Names = std::vector<std::string>;

namespace rewrite {
constexpr char kFreeze[] = "freeze", kReuseBuffers[] = "reuse-buffers", kMergeQkv[] = "merge-qkv",
               kPackedLinear[] = "packed-linear", kPackedConv[] = "packed-conv", kWinograd[] = "winograd",
               kInt8Conv[] = "int8-conv", kFp16Chains[] = "fp16-chains", kPackedAttention[] = "packed-attention",
               kPackedRecurrent[] = "packed-recurrent", kPackedQuantized[] = "packed-quantized",
               kVectorOps[] = "vector-ops", kOneDnnLinear[] = "onednn-linear", kOneDnnConv[] = "onednn-conv";
}

// Where two could serve a layer, the earlier one does.
inline const Names& RewriteNames() {
  using namespace rewrite;
  static const Names names = {kFreeze,     kReuseBuffers, kMergeQkv,        kInt8Conv,        kWinograd,
                              kPackedConv, kPackedLinear, kPackedAttention, kPackedRecurrent, kPackedQuantized,
                              kVectorOps,  kFp16Chains,   kOneDnnLinear,    kOneDnnConv};
  return names;
}

inline bool Has(const Names& names, const std::string& name) {
  return std::count(names.begin(), names.end(), name) > 0;
}

}  // namespace torchrun
