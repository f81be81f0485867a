// A model after a set of rewrites.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/model.h"

namespace torch::jit {
struct Code;
}

namespace torchrun {

class Layer;

using Names = std::vector<std::string>;

// All that --rewrites can name. Where two could serve a layer, the earlier one does.
const Names& RewriteNames();

// The model's method with its weights as constants, and batch norms folded into them.
struct FrozenModel {
  explicit FrozenModel(const Model& model);

  torch::jit::Module module;
  std::shared_ptr<torch::jit::Graph> graph;
};

class Variant {
 public:
  Variant(const Model& model, const FrozenModel& frozen, const Names& rewrites, const std::string& precision);
  ~Variant();

  // Those that found something to do.
  const Names& applied() const { return applied_; }
  c10::IValue Call(const Stack& arguments) const;

 private:
  void Rewrite(const std::shared_ptr<torch::jit::Graph>& graph, const Names& rewrites, const std::string& precision);
  void Note(const std::string& rewrite);

  const Model& model_;
  const c10::IValue frozen_self_;
  const bool reuse_buffers_;
  Names applied_;
  std::vector<std::unique_ptr<Layer>> layers_;
  std::unique_ptr<torch::jit::Code> code_;
};

}  // namespace torchrun
