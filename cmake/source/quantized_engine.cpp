// Without oneDNN, PyTorch starts with no quantised engine, even where it has QNNPACK.
#include <ATen/Context.h>

namespace {
[[maybe_unused]] const bool kHasEngine = [] {
  at::Context& context = at::globalContext();
  if (context.qEngine() == at::kNoQEngine) context.setQEngine(at::kQNNPACK);
  return true;
}();
}  // namespace
