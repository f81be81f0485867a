// A model after a set of rewrites.
#pragma once

#include <memory>

#include "kernels/table.h"
#include "model/model.h"
#include "optimize/rewrites.h"

namespace torch::jit {
struct Code;
}

namespace torchrun {

class Site;

// A method with its weights as constants, and batch norms folded into them. Its state stays the model's own.
// It serves one Variant.
struct FrozenModel {
  explicit FrozenModel(const Method& method);

  torch::jit::Module module;
  std::shared_ptr<torch::jit::Graph> graph;
};

class Variant {
 public:
  Variant(const Method& method, const FrozenModel& frozen, const Names& rewrites, kernels::Precision precision,
          const Names& keep_fp32);
  ~Variant();

  // Those that found something to do, and the precision if it is a lower one and did.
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
