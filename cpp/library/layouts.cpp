#include "library/layouts.h"

#include <mutex>
#include <numeric>

namespace torchrun {
namespace {

constexpr size_t kMostLayouts = 256;

bool IsStrided(const at::Tensor& tensor) { return tensor.layout() == at::kStrided && !tensor.is_nested(); }

std::vector<int64_t> LayoutOf(const at::Tensor& tensor) {
  if (!IsStrided(tensor) || tensor.is_contiguous()) return {};
  std::vector<int64_t> axes(tensor.dim());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_sort(axes.begin(), axes.end(), [&](auto a, auto b) { return tensor.stride(a) > tensor.stride(b); });
  return axes;
}

// Without the contiguous ones at the end, so that a list may have any length.
Layouts Shortened(Layouts layouts) {
  while (!layouts.empty() && layouts.back().empty()) layouts.pop_back();
  return layouts;
}

}  // namespace

Layouts LayoutsOf(at::ArrayRef<c10::IValue> values) {
  Layouts layouts;
  for (const c10::IValue& value : values) {
    MapTensors(value, [&](const at::Tensor& tensor) {
      layouts.push_back(LayoutOf(tensor));
      return tensor;
    });
  }
  return Shortened(std::move(layouts));
}

at::Tensor LaidOutAs(const at::Tensor& tensor, const Layouts& layouts, size_t number) {
  if (!IsStrided(tensor)) return tensor;
  const bool has_order = number < layouts.size() && tensor.dim() > 0 && layouts[number].size() == tensor.sizes().size();
  return has_order ? InAxisOrder(tensor, layouts[number]) : tensor.contiguous();
}

const Layouts* OutputLayouts::For(const Layouts& arguments) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_arguments_.find(arguments);
  return found == by_arguments_.end() ? nullptr : &found->second;
}

void OutputLayouts::Learn(const Layouts& arguments, const c10::IValue& plain_answer) {
  if (For(arguments)) return;
  const std::unique_lock lock(mutex_);
  if (by_arguments_.size() < kMostLayouts) by_arguments_.emplace(arguments, LayoutsOf({plain_answer}));
}

}  // namespace torchrun
