// A model after a set of rewrites.
#pragma once

#include <memory>

#include "kernels/table.h"
#include "lowering/model/model.h"
#include "lowering/rewrites.h"

namespace torch::jit {
struct Code;
}

namespace torchrun {

class Site;

// A method with its weights as constants, and batch norms folded into them. Its state stays the model's own.
struct FrozenModel {
  explicit FrozenModel(const Method& method);

  torch::jit::Module module;
  std::shared_ptr<torch::jit::Graph> graph;
};

// One method, ready to call, with its frozen graph rewritten: layers stand in for the operators that they match.
// It does not check its own answers, as Choose does. The method must outlive it.
class Variant {
 public:
  // Rewrites the graph of `frozen` in place, so each Variant needs a FrozenModel of its own.
  Variant(const Method& method, FrozenModel&& frozen, const Names& rewrites, kernels::Precision precision,
          const Names& keep_fp32);
  ~Variant();

  // The rewrites that found something to do, and the precision if it is a lower one and did.
  const Names& applied() const { return applied_; }
  const Names& kept_in_fp32() const { return kept_in_fp32_; }
  c10::IValue Call(const Stack& arguments) const;
  bool HoldsAsConstant(const at::Tensor& tensor) const;

 private:
  const Method& method_;
  const c10::IValue frozen_self_;
  const bool reuse_buffers_;
  Names applied_, kept_in_fp32_;
  std::set<const void*> constants_;
  std::vector<std::unique_ptr<Site>> sites_;
  std::unique_ptr<torch::jit::Code> code_;
};

}  // namespace torchrun
