// What --input says about a tensor: "1x3x224x224", "1x128:int64", "x.npy" or "x.npy:float32".
#pragma once

#include <string>

#include "base/values.h"

namespace torchrun {

struct TensorSpec {
  std::string file;  // empty where `shape` is given
  Shape shape;
  std::string dtype;  // empty where none is given; a name of kDTypes, or "bfloat16"
};

TensorSpec ParseTensorSpec(const std::string& text);

}  // namespace torchrun
