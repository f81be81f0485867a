// What really ran in one call: the kernel of each layer, and the operators that were left to libtorch.
#pragma once

#include <ATen/record_function.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "plan/kind.h"
#include "session/layer_record.h"

namespace torchrun {

struct OperatorCount {
  int64_t calls = 0;
  int64_t items_read = 0, items_written = 0;  // of tensors, over all the calls
};
using OperatorCounts = std::map<std::string, OperatorCount>;

struct Census {
  std::vector<LayerRecord> layers;  // one in a loop is entered once, as it first ran
  OperatorCounts left_to_libtorch;
};

// Shows layers to libtorch's profilers, and to the runner's, as operators.
class AsOperators : public plan::Observer {
 public:
  void Begin(const plan::Step&, const char* operation, const char*, plan::Sizes) override {
    record_.emplace(at::RecordScope::FUNCTION);
    if (record_->isActive()) record_->before(std::string("torchrun::") + operation, c10::ArrayRef<const c10::IValue>());
  }
  void End(const plan::Step&, const plan::Value&, const kernels::Split&) override { record_.reset(); }

 private:
  std::optional<at::RecordFunction> record_;
};

// The operators that this thread calls meanwhile, without those that only make a view, or are inside another or a
// layer.
OperatorCounts CountOperators(const std::function<void()>& call);

}  // namespace torchrun
