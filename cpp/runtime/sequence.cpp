#include "runtime/sequence.h"

#include "runtime/open_plan.h"

namespace torchrun {
namespace {

class SparseTensor final : public plan::Object {
 public:
  SparseTensor(const plan::Tensor& layout, const void* source)
      : tensor_(layout), pages_(CopySparsely(source, layout.bytes())) {
    tensor_.data = pages_.get();
    tensor_.is_writable = true;
  }

  std::optional<plan::Tensor> AsTensor() const override { return tensor_; }
  std::string Text() const override { return tensor_.Text(); }

 private:
  plan::Tensor tensor_;
  const std::shared_ptr<void> pages_;
};

plan::Value CopyOfTensor(const plan::Held& tensor) {
  const bool is_blank = tensor.Extent() == 1 && AreZeros(tensor.data, tensor.item_bytes());
  if (tensor.bytes() < kLeastSparseBytes || !(is_blank || tensor.HasNoGaps()))
    return DeepCopy(OpenPlan::ContextFor(1), ValueOf(tensor));
  plan::Tensor layout = tensor.DenseAlike();
  layout.type = tensor.type;
  return plan::Value::Content(std::make_shared<SparseTensor>(layout, is_blank ? nullptr : tensor.data));
}

plan::State CopyOfState(const plan::State& state) {
  plan::State copy;
  for (const plan::Value& part : state) copy.push_back(MapTensors(part, CopyOfTensor));
  return copy;
}

}  // namespace

Sequence::Sequence(Sequence& other) {
  const std::lock_guard lock(other.mutex_);
  state_ = CopyOfState(other.state_);
  is_at_start_ = other.is_at_start();
}

void Sequence::Restart(const plan::State& first) {
  plan::State fresh = CopyOfState(first);
  const std::lock_guard lock(mutex_);
  state_.swap(fresh);
  is_at_start_ = true;
}

void Sequence::Advance(const std::function<void(plan::State&)>& work, bool undoes) {
  const std::lock_guard lock(mutex_);
  is_at_start_ = false;
  if (!undoes) return work(state_);
  before_ = state_;
  counters_.Clear();
  for (const plan::Value& part : state_) {
    const std::optional<plan::Tensor> tensor = part.AsTensor();
    if (tensor && tensor->type <= plan::Type::kInt64 && tensor->is_writable && tensor->HasNoGaps())
      counters_.Note(tensor->data, tensor->bytes());
  }
  try {
    work(state_);
  } catch (...) {
    counters_.Restore();
    state_.swap(before_);
    throw;
  }
  before_.clear();
}

}  // namespace torchrun
