// Rounding a convolution's weights shifts the mean of each output channel, most of all where its inputs have one sign,
// as behind a ReLU. Given samples, its bias can take that shift back.
#pragma once

#include <map>

#include "lowering/patterns/read_dense.h"

namespace torchrun {

// As the int8 kernels round them: each filter to its own scale.
at::Tensor RoundedToBytes(const at::Tensor& filters);

// Layers with equal filters get one correction, in every method, so that they still share their packed weights.
class BiasCorrection {
 public:
  // `kind`, which also notes its input. It must have one caller at a time.
  plan::KindPtr Watching(const Dense& dense, plan::KindPtr kind);
  // For the rounded filters. It is the layer's own, if none like it has been watched.
  at::Tensor BiasOf(const Dense& dense) const;

 private:
  class Watcher;

  struct Inputs {
    std::vector<double> sums;  // [channel][tap], of what each weight multiplies. Padding counts as zeros
    int64_t pixels = 0;        // of the outputs
  };

  std::map<std::string, Inputs> inputs_;  // by the filters' digest
};

}  // namespace torchrun
