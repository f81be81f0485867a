// libtorch's own freezing needs a clone of the model, takes time by the square of its layers, and copies the weights
// that it folds.
#include <torch/csrc/jit/passes/constant_propagation.h>
#include <torch/csrc/jit/passes/loop_unrolling.h>
#include <torch/csrc/jit/passes/peephole.h>
#include <torch/csrc/jit/passes/remove_mutation.h>
#include <torch/csrc/jit/runtime/custom_operator.h>

#include "lowering/model/model.h"
#include "lowering/passes/passes.h"
#include "lowering/passes/quantised.h"

namespace torchrun {
namespace {

// A constant may hold neither a tensor that has a gradient, nor an object that keeps its class's code alive.
c10::IValue ForConstant(const c10::IValue& value) {
  if (value.isObject() && !value.isModule()) {
    const auto object = value.toObject();
    const bool is_fit = object->is_weak_compilation_ref() || object->is_empty_strong_compilation_ref();
    return is_fit ? object : object->copy_to_weak_compilation_ref();
  }
  if (value.isList() && value.toList().elementType()->kind() == c10::TypeKind::ClassType) {
    c10::impl::GenericList objects(value.toList().elementType());
    for (const c10::IValue& object : value.toListRef()) objects.push_back(ForConstant(object));
    return objects;
  }
  return MapTensors(value, [](const at::Tensor& tensor) { return tensor.requires_grad() ? tensor.detach() : tensor; });
}

void MakeAttributesConstant(const GraphPtr& graph, const Model& model) {
  std::unordered_map<const Value*, c10::IValue> known{{graph->inputs()[0], model.module()._ivalue()}};
  std::vector<std::pair<Node*, c10::IValue>> reads;
  const std::vector<Node*> all = NodesOf(graph, {"prim::GetAttr"});
  for (Node* read : all) {
    const auto owner = known.find(read->input());
    if (owner == known.end() || !owner->second.isObject()) continue;
    c10::ivalue::Object* const object = owner->second.toObject().get();
    const size_t slot = object->type()->getAttributeSlot(read->s(c10::attr::name));
    if (model.state().Has(object, slot)) continue;
    const c10::IValue& value = known[read->output()] = object->getSlot(slot);
    if (!value.isModule()) reads.emplace_back(read, value);
  }
  for (const auto& [read, value] : reads) {
    const torch::jit::WithInsertPoint guard(read);
    // What no constant can hold, such as a sparse tensor, is still read from its module.
    if (const auto constant = torch::jit::tryInsertConstant(*graph, ForConstant(value)))
      read->output()->replaceAllUsesWith(*constant);
  }
  for (auto read = all.rbegin(); read != all.rend(); ++read) {
    if (!(*read)->hasUses()) (*read)->destroy();
  }
}

// A later call may write to what is assigned, so libtorch must not fold that into a constant. It takes an operator that
// it knows nothing of for one that writes.
void GuardAssignments(const GraphPtr& graph) {
  static const torch::jit::RegisterOperators registered({torch::jit::Operator(
      "torchrun::guard(Any assigned) -> ()", torch::jit::Operation([](Stack& stack) { stack.pop_back(); }),
      c10::AliasAnalysisKind::CONSERVATIVE)});
  for (Node* assignment : NodesOf(graph, {"prim::SetAttr"}))
    graph->create(c10::Symbol::fromQualString("torchrun::guard"), {assignment->input(1)}, 0)->insertAfter(assignment);
}

void Simplify(GraphPtr graph) {
  const auto propagate = [&] {
    torch::jit::PeepholeOptimize(graph, /*disable_shape_peepholes=*/true);
    torch::jit::ConstantPropagation(graph, /*ignore_custom_classes=*/true);
  };
  QuantisedWeights quantised(graph);
  GuardAssignments(graph);
  propagate();
  if (!NodesOf(graph, {"prim::Loop", "prim::If", "aten::append", "aten::insert", "aten::_set_item"}).empty()) {
    torch::jit::UnrollConstantLoops(graph);
    torch::jit::RemoveListMutation(graph);
    propagate();
  }
  for (Node* guard : NodesOf(graph, {"torchrun::guard"})) guard->destroy();
  quantised.Restore();
  MergeDuplicates(graph);
}

}  // namespace

GraphPtr Freeze(const Method& method) {
  const GraphPtr graph = method.Inlined();
  UnwrapTracedNumbers(graph);
  RemoveWrites(graph);
  MakeAttributesConstant(graph, method.model());
  // libtorch folds and merges operators by its own idea of what is written to.
  if (const Node* hiding = Aliases(graph).FindHiddenWrite())
    throw std::runtime_error(std::string("the model writes through the result of ") + hiding->kind().toQualString());
  Simplify(graph);
  if (const Aliases aliases(graph); aliases.writes_constants() || aliases.keeps_constants())
    throw std::runtime_error("a tensor that the model writes to would become a constant");
  return graph;
}

}  // namespace torchrun
