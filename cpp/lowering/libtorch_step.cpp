#include "lowering/libtorch_step.h"

#include "lowering/bridge.h"
#include "lowering/lent_memory.h"

namespace torchrun {

LibtorchStep::LibtorchStep(GraphPtr graph) : graph_(std::move(graph)) {
  ForEachNode(graph_->block(), [&](const Node* node) {
    if (node->kind().is_prim() || node->outputs().empty() || !IsTensor(node->output(0))) return;
    const torch::jit::Operator* found = node->maybeOperator();
    if (!found || !found->isC10Op()) return;
    const c10::AliasInfo* alias = found->schema().returns()[0].alias_info();
    if (!alias || alias->isWrite()) operators_.push_back(node->kind().toQualString());
  });
}

bool LibtorchStep::Apply(plan::Call& call) const {
  if (!has_run_) {
    const std::lock_guard lock(compiling_);
    if (!code_) code_.emplace(graph_, "step");
    graph_.reset();
    has_run_ = true;
  }
  torch::jit::Stack stack;
  stack.reserve(call.inputs.size() + 16);
  for (size_t i = 0; i < call.inputs.size(); ++i) stack.push_back(ToLibtorch(call.inputs[i]));
  const LendArena lend(call);
  // The bare interpreter: the profiling executor would spend the first calls on a graph that is already final.
  torch::jit::InterpreterState(*code_).run(stack);
  for (size_t i = 0; i < call.outputs.size(); ++i) call.outputs[i] = ToPlan(std::move(stack[i]));
  return true;
}

}  // namespace torchrun
