#pragma once

#include <ATen/core/ivalue.h>

namespace torchrun {

struct Difference {
  bool same_structure = true;  // shapes, types, whole numbers, and where the NaNs and infinities are
  double max_abs = 0;
  double max_scaled = 0;  // the largest error in a tensor, over that tensor's largest value
  double relative = 0;    // the norm of the error, over the norm of the answer
};

Difference Compare(const c10::IValue& actual, const c10::IValue& expected);

}  // namespace torchrun
