// Programs read outputs through data_ptr(), so those must be laid out as the plain method lays them out. That follows
// from how the arguments are, and is learnt from a plain call.
#pragma once

#include <map>
#include <shared_mutex>

#include "lowering/model/convert.h"

namespace torchrun {

// For each tensor, its axes from the outermost in memory. Those are empty if it is contiguous.
using Layouts = std::vector<std::vector<int64_t>>;

Layouts LayoutsOf(at::ArrayRef<c10::IValue> values);
// As the tensor of that number is, among those that `layouts` describes.
at::Tensor LaidOutAs(const at::Tensor& tensor, const Layouts& layouts, size_t number);

class OutputLayouts {
 public:
  // Null if no plain call has had such arguments.
  const Layouts* For(const Layouts& arguments) const;
  void Learn(const Layouts& arguments, const c10::IValue& plain_answer);

 private:
  mutable std::shared_mutex mutex_;
  std::map<Layouts, Layouts> by_arguments_;
};

}  // namespace torchrun
