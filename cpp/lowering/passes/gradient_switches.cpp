#include <torch/csrc/jit/passes/dead_code_elimination.h>

#include "base/text.h"
#include "lowering/passes/passes.h"

namespace torchrun {

void DropGradientSwitches(const GraphPtr& graph) {
  for (Node* made : NodesOf(graph, {"prim::CreateObject"})) {
    if (!EndsWith(made->output()->type()->annotation_str(), ".no_grad")) continue;
    const torch::jit::use_list uses = made->output()->uses();
    const auto is_its_own = [](const torch::jit::Use& use) {
      return Is(use.user, {"prim::SetAttr", "prim::Enter", "prim::Exit"}) && use.offset == 0 && !use.user->hasUses();
    };
    if (!std::all_of(uses.begin(), uses.end(), is_its_own)) continue;
    for (const torch::jit::Use& use : uses) use.user->destroy();
    made->destroy();
  }
  torch::jit::EliminateDeadCode(graph);
}

}  // namespace torchrun
