// Attention, and the other products of two activations that go with it.
#pragma once

#include "plan/kind.h"

namespace torchrun::plan {

// How the key and the value are read.
struct KeysAndValues {
  bool shares_heads = false;  // each of their heads serves several of the query's, for which the model repeated it
  bool skips_hidden = false;  // they are a cache, and what the mask hides at either end of it is not read

  void Spell(Fields& fields);
};

// With the inputs of PyTorch's scaled_dot_product_attention.
KindPtr AttentionOperator(const KeysAndValues& reading);

// softmax(mask(query @ key * scale)) @ value. Its inputs are those three tensors, the mask, the scale and the mask's
// filling. The last three may be None.
struct WrittenAttention {
  KeysAndValues reading = {};  // a key whose heads are shared is given untransposed
  bool mask_hides = false;     // where it is true, the score is the filling; otherwise it is added
  bool divides = false;        // by the scale
  float cap = 0;               // unless it is 0, each scaled score x becomes cap * tanh(x / cap)
  bool needs_three_axes = false;
  int64_t axis = -1;  // of the softmax
};

KindPtr Attention(const WrittenAttention& form);

// For where attention has a form of its own, or its weights are an answer too.
KindPtr BatchedProduct(bool needs_three_axes);

}  // namespace torchrun::plan
