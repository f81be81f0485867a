#include "lowering/without_onednn.h"

#include <ATen/Context.h>

namespace torchrun {

// Counted, since several sessions may hold one at once.
WithoutOneDnn::WithoutOneDnn() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (holders_++ == 0) was_on_ = at::globalContext().userEnabledMkldnn();
  at::globalContext().setUserEnabledMkldnn(false);
}

WithoutOneDnn::~WithoutOneDnn() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (--holders_ == 0) at::globalContext().setUserEnabledMkldnn(was_on_);
}

}  // namespace torchrun
