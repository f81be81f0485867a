// A model's packed weights. Layers with the same weights share them, in one method or in several.
#pragma once

#include <map>

#include "lowering/passes/weight.h"
#include "plan/packed_weights.h"

namespace torchrun {

struct TorchFilters {
  at::Tensor weight,
      bias;  // fp32. The weight's axes are filters, channels and up to two more; the bias may be undefined
  at::Tensor scales = {};  // where the weight was saved as int8, each filter's scale
};

// Filters that are made when they are packed, and what tells them from all others.
class LazyFilters {
 public:
  LazyFilters(const Weight& weight, const at::Tensor& bias);
  // `make` reads them from `object`.
  LazyFilters(const c10::IValue& object, std::function<TorchFilters()> make);

  // A quantised matrix's, which keep their numbers, scales and zero points.
  static LazyFilters InGroups(const Weight& weight, const at::Tensor& bias);

  // The same filters, rearranged as `how` says.
  void Rearrange(const std::string& how, const std::function<plan::FilterSource(plan::FilterSource)>& rearrange);

 private:
  friend class WeightStore;

  plan::FilterSource source_;
  std::string identity_;
  std::vector<std::shared_ptr<void>>
      pins_;  // weak references, which keep the addresses in `identity_` from being reused
};

// Packed at once, and shared with nothing.
std::unique_ptr<plan::PackedWeights> PackForNow(const TorchFilters& filters, const kernels::Kernel& kernel);

class WeightStore {
 public:
  // They are not packed yet, unless another layer has had them. With no kernel, they are a depthwise convolution's, and
  // are.
  std::shared_ptr<plan::PackedWeights> Get(const LazyFilters& filters, const kernels::Kernel* kernel,
                                           int64_t groups = 1);

 private:
  struct Entry {
    std::weak_ptr<plan::PackedWeights> weights;
    std::vector<std::shared_ptr<void>> pins;
  };

  std::map<std::string, Entry> entries_;
};

}  // namespace torchrun
