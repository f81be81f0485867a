// A program without writes, as run_decompositions() makes one, copies a whole cache to change one position, and then
// copies all that back.
#include "lowering/model/adapt.h"
#include "lowering/model/aliases.h"
#include "lowering/passes/match.h"
#include "lowering/passes/passes.h"

namespace torchrun {

void WriteCachesInPlace(const GraphPtr& graph, const torch::jit::Module& module) {
  const std::vector<Node*> copies = NodesOf(graph, {"aten::copy_"});
  if (copies.empty()) return;
  const auto storage_of = [&](const Value* value) -> const void* {
    const auto held = value->node()->kind() == c10::prim::GetAttr ? AttributeOrConstant(value, module) : std::nullopt;
    const bool has_one = held && held->isTensor() && held->toTensor().has_storage();
    return has_one ? held->toTensor().storage().unsafeGetStorageImpl() : nullptr;
  };
  std::map<const void*, int> reads;
  for (const Node* read : NodesOf(graph, {"prim::GetAttr"})) ++reads[storage_of(read->output())];
  if (!NodesOf(graph, {"prim::SetAttr"}).empty()) return;  // two attributes could come to share memory

  std::vector<Node*> found;
  const Aliases aliases(graph);
  for (Node* copy : copies) {
    const Value *cache = copy->input(0), *changed = copy->input(1);
    const Node* const write = changed->node();
    if (Is(write, {"aten::index_put", "aten::index_copy"}) && write->input(0) == cache && cache->uses().size() == 2 &&
        storage_of(cache) && reads[storage_of(cache)] == 1 && write->owningBlock() == graph->block() &&
        copy->owningBlock() == graph->block() && !copy->hasUses() && !aliases.IsWritten(changed) &&
        !aliases.IsLasting(changed))
      found.push_back(copy);
  }
  for (Node* copy : found) {
    Node* const write = copy->input(1)->node();
    copy->destroy();
    Respell(write, std::string(write->kind().toQualString()) + "_", write->inputs());
  }
}

}  // namespace torchrun
