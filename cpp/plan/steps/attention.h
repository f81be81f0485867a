// Attention, and the other products of two activations that go with it.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// With the inputs of PyTorch's scaled_dot_product_attention.
KindPtr AttentionOperator();

// softmax(mask(query @ key * scale)) @ value. Its inputs are those three tensors, the mask, the scale and the mask's
// filling. The last three may be None.
struct WrittenAttention {
  bool mask_hides = false;  // where it is true, the score is the filling; otherwise it is added
  bool divides = false;     // by the scale
  bool needs_three_axes = false;
  int64_t axis = -1;  // of the softmax
};

KindPtr Attention(const WrittenAttention& form);

// For where attention has a form of its own, or its weights are an answer too.
KindPtr BatchedProduct(bool needs_three_axes);

}  // namespace torchrun::plan
