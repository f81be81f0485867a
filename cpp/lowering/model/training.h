// Files that were saved in training mode. Most such authors forgot eval(), and some meant it, as for Monte Carlo
// dropout. The file cannot say which, so where the answers would differ, the user must.
#pragma once

#include "lowering/model/format.h"
#include "lowering/model/graph_walk.h"

namespace torchrun {

// These leave the module in the mode that is asked for, and throw if that takes the option "mode".
void SettleTorchScriptMode(Loaded& loaded, const LoadRequest& request, bool is_traced);
// `classes` has that of each module, by the path that the scopes of the graph's nodes give.
void SettleExportedMode(Loaded& loaded, const LoadRequest& request, const GraphPtr& graph,
                        const std::map<std::string, std::string>& classes);

// Whether the module is in training mode, and this inlined method of it acts otherwise for that.
bool IsInTraining(const torch::jit::Module& module, const GraphPtr& graph);

}  // namespace torchrun
