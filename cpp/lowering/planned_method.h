// A method, lowered to a plan and ready to call. It does not check its own answers.
#pragma once

#include <set>

#include "lowering/census.h"
#include "lowering/libtorch_step.h"
#include "lowering/model/model.h"
#include "lowering/patterns/matcher.h"
#include "session/executor.h"

namespace torchrun {

class PlannedMethod {
 public:
  // Packed weights beyond these are not kept while the originals are.
  static constexpr size_t kMostBytesBesideOriginals = 24 << 20;

  // `frozen` is the method's graph from Freeze, and is used up. The model must outlive this.
  PlannedMethod(const Method& method, GraphPtr frozen, const Recipe& recipe, WeightStore& store);

  const Recipe& recipe() const { return recipe_; }
  // The rewrites that found something to do, and the precision if it is a lower one and did.
  const Names& applied() const { return applied_; }
  bool writes_cache() const { return writes_cache_; }
  const Names& kept_in_fp32() const { return kept_in_fp32_; }
  // Those that it still reads from the model. Nothing if that cannot be told.
  const std::optional<Attributes>& attributes() const { return attributes_; }

  // A call that takes the census, and packs each layer's weights as it gets there. It must not run beside another.
  c10::IValue FirstCall(const Stack& arguments);
  double first_call_ms() const { return first_call_ms_; }  // without packing
  bool has_large_weights() const { return has_large_weights_; }
  // Whether a layer with packed weights left its input to libtorch.
  bool has_needed_originals() const;

  // Each layer that has not needed its original weights lets go of its other block, which holds them. From then on, it
  // fails on an input that its rule does not admit.
  void DropOriginals();
  // Packs all weights for good, and with `drops_originals` does the above, layer by layer. It must come before any
  // Call. False if memory ran out: the layers that could not be packed are then left to libtorch.
  bool Settle(bool drops_originals);

  c10::IValue Call(const Stack& arguments) const;

  // Of the first call, with the operators that only later calls have left to libtorch.
  Census census() const;
  bool HoldsAsConstant(const at::Tensor& tensor) const;

 private:
  class FirstCallObserver;

  c10::IValue Run(const Stack& arguments, plan::Observer* observer) const;
  void DropOriginalsOf(plan::Step& step) const;

  const Method& method_;
  const Recipe recipe_;
  Names applied_, kept_in_fp32_;
  std::optional<Attributes> attributes_;
  std::set<const void*> constants_;
  plan::Plan plan_;
  const Executor executor_;

  Census census_;
  std::set<const plan::Step*> diverted_;
  std::vector<const LibtorchStep*> unseen_;  // by the first call
  double first_call_ms_ = 0;
  bool has_large_weights_ = false, writes_cache_ = false;
};

}  // namespace torchrun
