// What no other step covers: a run of operators, which libtorch's interpreter takes as a graph of their own.
#pragma once

#include <torch/csrc/jit/runtime/interpreter.h>

#include <atomic>
#include <mutex>

#include "lowering/model/graph_walk.h"
#include "plan/kind.h"

namespace torchrun {

class LibtorchStep final : public plan::Kind {
 public:
  // The graph's inputs and outputs are the step's.
  explicit LibtorchStep(GraphPtr graph);

  bool Apply(plan::Call& call) const override;

  // Those that compute a tensor.
  const std::vector<std::string>& operators() const { return operators_; }
  bool has_run() const { return has_run_; }

 private:
  std::vector<std::string> operators_;
  // Most steps that wait for unusual inputs never run, so each is compiled when it first does.
  mutable GraphPtr graph_;
  mutable std::optional<torch::jit::Code> code_;
  mutable std::mutex compiling_;
  mutable std::atomic<bool> has_run_ = false;
};

}  // namespace torchrun
