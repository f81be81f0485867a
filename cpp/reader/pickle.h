// The example inputs of an exported program, which torch.save pickled.
//
// libtorch's unpickler cannot read them all: it refuses Python's classes and a GPU's tensors, and warns of a tensor's
// attributes. This one calls nothing that a pickle names, and only finds where each tensor's numbers lie.
#pragma once

#include "reader/program.h"

namespace torchrun::exported {

constexpr size_t kMostPickleBytes = 4 << 20;

struct PickledTensor {
  std::string storage;  // its key in the archive
  int64_t offset;
  std::vector<int64_t> sizes, strides;
};

// `shapes` has an entry for each leaf of the signature: a tensor's shape, or nothing. The result has those tensors, in
// that order. It is nothing if the pickle is garbled or too long, or does not show which tensor is which.
using LeafShapes = std::vector<std::optional<std::vector<int64_t>>>;
std::optional<std::vector<PickledTensor>> FindPickledTensors(std::string_view pickle, const Signature& signature,
                                                             const LeafShapes& shapes);

}  // namespace torchrun::exported
