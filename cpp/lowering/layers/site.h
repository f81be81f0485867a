// A layer in its place in a graph.
#pragma once

#include <torch/csrc/jit/runtime/interpreter.h>

#include <mutex>

#include "lowering/layers/layer.h"
#include "lowering/passes/match.h"

namespace torchrun {

class Site {
 public:
  // `original` has the nodes that the layer replaces, and takes the inputs that it refuses. A layer that would keep
  // large weights alive that way has none: it throws, and the plain model takes the call.
  Site(std::string name, Layer layer, GraphPtr original)
      : name_(std::move(name)), layer_(std::move(layer)), original_(std::move(original)) {}

  // A node that calls this site, which must outlive the graph's runs.
  Node* InsertBefore(Node* next, at::ArrayRef<Value*> inputs) const;

 private:
  bool TryLayer(torch::jit::Stack& stack, size_t count) const;
  void Run(torch::jit::Stack& stack, size_t count) const;

  const std::string name_;
  const Layer layer_;
  const GraphPtr original_;
  mutable std::once_flag compiled_;
  mutable std::optional<torch::jit::Code> original_code_;
};

}  // namespace torchrun
