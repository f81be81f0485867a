#include "lowering/emitter.h"

#include "lowering/model/adapt.h"

namespace torchrun {
namespace {

bool IsSelf(const Value* value) { return value == value->owningGraph()->inputs()[0]; }

}  // namespace

plan::Plan Emitter::Emit(const GraphPtr& graph) {
  for (const Access& access : AccessesOf(graph, model_.module())) {
    if (access.attribute && model_.state().Has(access.attribute->first, access.attribute->second))
      state_[access.node] = *access.attribute;
  }
  plan_.body = EmitBlock(graph->block(), graph->inputs().slice(1));
  MarkLastUses(plan_);
  return std::move(plan_);
}

bool Emitter::IsFixed(const Node* node) const {
  if (node->kind() == c10::prim::Constant || Weight::IsDeferred(node)) return true;
  if (node->kind() == c10::prim::GetAttr)
    return node->output()->type()->is_module() && (IsSelf(node->input()) || IsFixed(node->input()->node()));
  const auto is_constant = [](const Value* item) { return item->node()->kind() == c10::prim::Constant; };
  return node->kind() == c10::prim::ListConstruct && node->output()->uses().size() == 1 &&
         matcher_.IsTaken(node->output()->uses()[0].user) &&
         std::all_of(node->inputs().begin(), node->inputs().end(), is_constant);
}

c10::IValue Emitter::FixedValue(const Value* value) const {
  if (value->node()->kind() == c10::prim::ListConstruct) {
    c10::impl::GenericList list(value->type()->containedType(0));
    for (const Value* item : value->node()->inputs()) list.push_back(FixedValue(item));
    return list;
  }
  if (Weight::IsDeferred(value->node())) return Weight::Of(value)->Compute();
  return AttributeOrConstant(value, model_.module()).value();
}

plan::Slot Emitter::SlotOf(const Value* value) {
  if (const auto found = slots_.find(value); found != slots_.end()) return found->second;
  const bool is_constant = !value || IsSelf(value) || IsFixed(value->node());
  return slots_[value] =
             is_constant ? SlotWith(value ? ConstantFor(FixedValue(value)) : plan::Value()) : plan_.slot_count++;
}

plan::Slots Emitter::SlotsOf(at::ArrayRef<Value*> values) {
  plan::Slots slots;
  for (const Value* value : values) slots.push_back(SlotOf(value));
  return slots;
}

plan::Slot Emitter::SlotWith(plan::Value constant) {
  plan_.constants.emplace_back(plan_.slot_count, std::move(constant));
  return plan_.slot_count++;
}

plan::Block Emitter::EmitBlock(torch::jit::Block* source, at::ArrayRef<Value*> inputs) {
  plan::Block block{SlotsOf(inputs)};
  std::vector<Node*> run;
  for (Node* node : source->nodes()) {
    const Match* match = matcher_.EndingAt(node);
    if (IsFixed(node) || (matcher_.IsTaken(node) && !match)) continue;
    const bool is_control = node->kind() == c10::prim::If || node->kind() == c10::prim::Loop;
    if (!match && !state_.count(node) && !(is_control && Opens(node))) {
      run.push_back(node);
      continue;
    }
    AddOperators(std::exchange(run, {}), block);
    block.steps.push_back(match ? EmitMatch(*match) : is_control ? EmitControl(node) : EmitStateAccess(node));
  }
  AddOperators(run, block);
  block.outputs = SlotsOf(source->outputs());
  return block;
}

plan::Step Emitter::StepFor(Node* node, at::ArrayRef<Value*> inputs, plan::KindPtr kind) {
  plan::Step step;
  step.kind = std::move(kind);
  step.inputs = SlotsOf(inputs);
  step.outputs = SlotsOf(node->outputs());
  return step;
}

plan::Step Emitter::EmitControl(Node* node) {
  plan::Step step = StepFor(node, node->inputs(), nullptr);
  step.flow = node->kind() == c10::prim::If ? plan::Step::kBranch : plan::Step::kLoop;
  for (torch::jit::Block* block : node->blocks()) step.blocks.push_back(EmitBlock(block, block->inputs()));
  return step;
}

plan::Step Emitter::EmitStateAccess(Node* node) {
  const auto variable = VariableFor(state_.at(node));
  return StepFor(node, node->inputs().slice(1),
                 node->kind() == c10::prim::GetAttr ? plan::ReadState(variable) : plan::WriteState(variable));
}

plan::Step Emitter::EmitMatch(const Match& match) {
  const Nodes nodes = match.chain.nodes;
  plan::Step step = StepFor(nodes.back(), match.chain.inputs, match.kind);
  step.name = LayerName(match.chain);
  step.weights = match.weights;
  step.is_lasting = matcher_.IsLasting(nodes.back());
  plan::Block otherwise{{}, step.outputs};
  const size_t head_nodes = match.head ? match.head_nodes : 0;
  if (match.head)
    otherwise.steps.push_back(
        EmitMatch({Chain{nodes.slice(0, head_nodes).vec(), {match.chain.inputs[0]}}, match.head, match.weights}));
  if (AddFallback(match, nodes.slice(head_nodes), otherwise)) step.blocks.push_back(std::move(otherwise));
  return step;
}

}  // namespace torchrun
