// The general steps: PyTorch's operators that lie between the layers, for a plan that runs without libtorch.
#pragma once

#include <string_view>

#include "plan/kind.h"

namespace torchrun::plan::operators {

class Op;

struct Operator {
  // PyTorch's. Where that has several meanings, a word for this one follows a dot.
  const char* name;
  // Its inputs, by their names in PyTorch's schemas. "a|b" goes by either, and one that an overload lacks is None.
  // "*" takes all of an overload's, in order.
  const char* parameters;
  void (*run)(Op&);
  bool computes = true;  // or else it makes a view, a number or a container, and reports leave it out
};
using Operators = std::vector<Operator>;

// Where two have one name before the dot, the first whose parameters cover an overload's serves it.
const Operators& All();
// Null if there is none.
const Operator* Named(std::string_view name);

enum class Writing {
  kNew,
  kInPlace,  // into its first input, which it gives
  kAsFirst,  // into a new tensor with that one's type and sizes
};

KindPtr KindOf(const Operator& which, Writing writing = Writing::kNew);

// One function for each file of this folder.
Operators Arithmetic(), Functions(), Views(), Making(), Joining(), Indexing(), Reductions(), Ordering(), Normalising(),
    Resampling(), Products(), Numbers(), Containers(), Quantising();

}  // namespace torchrun::plan::operators
