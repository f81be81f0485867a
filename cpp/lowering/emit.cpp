#include "lowering/emit.h"

#include "lowering/bridge.h"
#include "lowering/libtorch_step.h"
#include "lowering/model/adapt.h"
#include "plan/steps/state.h"

namespace torchrun {
namespace {

using Nodes = at::ArrayRef<Node*>;

class AttributeVariable final : public plan::Variable {
 public:
  explicit AttributeVariable(const Attribute& attribute) : owner_(*attribute.first), slot_(attribute.second) {}

  plan::Value Get() const override { return ToPlan(owner_.getSlot(slot_)); }
  void Set(const plan::Value& value) override { owner_.setSlot(slot_, ToLibtorch(value)); }

 private:
  c10::ivalue::Object& owner_;
  const size_t slot_;
};

// The interpreter pairs the two ends of a `with` only within one graph.
void SpellAsCall(Node* end) {
  torch::jit::Graph& graph = *end->owningGraph();
  const bool enters = end->kind() == c10::prim::Enter;
  Node* call = graph.create(c10::prim::CallMethod, {end->input()})->insertBefore(end);
  call->s_(c10::attr::name, enters ? "__enter__" : "__exit__")->output()->setType(end->output()->type());
  for (int i = 0; !enters && i < 3; ++i) call->addInput(ConstantBefore(call, {}));
  end->replaceAllUsesWith(call);
  end->destroy();
}

class Emitter {
 public:
  Emitter(const GraphPtr& graph, const Matcher& matcher, const Model& model) : matcher_(matcher), model_(model) {
    for (const Access& access : AccessesOf(graph, model.module())) {
      if (access.attribute && model.state().Has(access.attribute->first, access.attribute->second))
        state_[access.node] = *access.attribute;
    }
    plan_.body = EmitBlock(graph->block(), graph->inputs().slice(1));
    MarkLastUses(plan_);
  }

  plan::Plan Take() { return std::move(plan_); }

 private:
  // Such a node is no step. Whatever reads its value gets a copy of the node, or a constant.
  bool IsFixed(const Node* node) const {
    if (node->kind() == c10::prim::Constant || Weight::IsDeferred(node)) return true;
    if (node->kind() == c10::prim::GetAttr)
      return node->output()->type()->is_module() && (IsSelf(node->input()) || IsFixed(node->input()->node()));
    const auto is_constant = [](const Value* item) { return item->node()->kind() == c10::prim::Constant; };
    return node->kind() == c10::prim::ListConstruct && node->output()->uses().size() == 1 &&
           matcher_.IsTaken(node->output()->uses()[0].user) &&
           std::all_of(node->inputs().begin(), node->inputs().end(), is_constant);
  }

  static bool IsSelf(const Value* value) { return value == value->owningGraph()->inputs()[0]; }

  c10::IValue FixedValue(const Value* value) const {
    if (value->node()->kind() == c10::prim::ListConstruct) {
      c10::impl::GenericList list(value->type()->containedType(0));
      for (const Value* item : value->node()->inputs()) list.push_back(FixedValue(item));
      return list;
    }
    if (Weight::IsDeferred(value->node())) return Weight::Of(value)->Compute();
    return AttributeOrConstant(value, model_.module()).value();
  }

  // Null is None.
  plan::Slot SlotOf(const Value* value) {
    const auto [entry, is_new] = slots_.emplace(value, plan_.slot_count);
    if (!is_new) return entry->second;
    if (value && (IsSelf(value) || IsFixed(value->node())))
      plan_.constants.emplace_back(entry->second, ToPlan(FixedValue(value)));
    return plan_.slot_count++;
  }

  plan::Slots SlotsOf(at::ArrayRef<Value*> values) {
    plan::Slots slots;
    for (const Value* value : values) slots.push_back(SlotOf(value));
    return slots;
  }

  // A branch or a loop with no layer in it is left to libtorch whole.
  bool HoldsLayer(Node* node) const {
    bool holds = false;
    for (torch::jit::Block* block : node->blocks())
      ForEachNode(block, [&](Node* inner) { holds |= matcher_.IsTaken(inner); });
    return holds && (node->kind() == c10::prim::If || node->kind() == c10::prim::Loop);
  }

  plan::Block EmitBlock(torch::jit::Block* source, at::ArrayRef<Value*> inputs) {
    plan::Block block{SlotsOf(inputs)};
    std::vector<Node*> run;  // for libtorch
    std::optional<bool> run_is_lasting;
    const auto end_run = [&] {
      if (!run.empty()) block.steps.push_back(OnLibtorch(run, run_is_lasting.value_or(false)));
      run.clear();
      run_is_lasting.reset();
    };
    for (Node* node : source->nodes()) {
      const Match* match = matcher_.EndingAt(node);
      if (IsFixed(node) || (matcher_.IsTaken(node) && !match)) continue;
      if (match || state_.count(node) || HoldsLayer(node)) {
        end_run();
        block.steps.push_back(match                ? EmitMatch(*match)
                              : state_.count(node) ? EmitStateAccess(node)
                                                   : EmitControl(node));
        continue;
      }
      // A step takes all its memory from the arena, or none.
      const bool is_lasting = matcher_.IsLasting(node);
      if (is_lasting || std::any_of(node->outputs().begin(), node->outputs().end(), IsTensor)) {
        if (run_is_lasting == !is_lasting) end_run();
        run_is_lasting = is_lasting;
      }
      run.push_back(node);
    }
    end_run();
    block.outputs = SlotsOf(source->outputs());
    return block;
  }

  plan::Step StepFor(Node* node, at::ArrayRef<Value*> inputs, plan::KindPtr kind) {
    plan::Step step;
    step.kind = std::move(kind);
    step.inputs = SlotsOf(inputs);
    step.outputs = SlotsOf(node->outputs());
    return step;
  }

  plan::Step EmitControl(Node* node) {
    plan::Step step = StepFor(node, node->inputs(), nullptr);
    step.flow = node->kind() == c10::prim::If ? plan::Step::kBranch : plan::Step::kLoop;
    for (torch::jit::Block* block : node->blocks()) step.blocks.push_back(EmitBlock(block, block->inputs()));
    return step;
  }

  plan::Step EmitStateAccess(Node* node) {
    const auto variable = std::make_shared<AttributeVariable>(state_.at(node));
    return StepFor(node, node->inputs().slice(1),
                   node->kind() == c10::prim::GetAttr ? plan::ReadState(variable) : plan::WriteState(variable));
  }

  plan::Step EmitMatch(const Match& match) {
    const Nodes nodes = match.chain.nodes;
    plan::Step step = StepFor(nodes.back(), match.chain.inputs, match.kind);
    step.name = LayerName(Is(nodes[0], {"aten::pad", "aten::constant_pad_nd"}) ? nodes[1] : nodes[0]);
    step.weights = match.weights;
    step.is_lasting = matcher_.IsLasting(nodes.back());
    plan::Block& otherwise = step.blocks.emplace_back(plan::Block{{}, step.outputs});
    const size_t head_nodes = match.head ? match.head_nodes : 0;
    if (match.head)
      otherwise.steps.push_back(
          EmitMatch({{nodes.slice(0, head_nodes).vec(), {match.chain.inputs[0]}}, match.head, match.weights}));
    otherwise.steps.push_back(OnLibtorch(nodes.slice(head_nodes), step.is_lasting, /*is_rare=*/true));
    return step;
  }

  // Where it is rare, its weights are computed only as it runs.
  plan::Step OnLibtorch(Nodes nodes, bool is_lasting, bool is_rare = false) {
    const auto graph = std::make_shared<torch::jit::Graph>();
    plan::Step step;
    std::unordered_map<const Value*, Value*> copies;
    std::function<Value*(Value*)> copy_of;
    const auto copy_node = [&](Node* node) {
      Node* copy = graph->appendNode(graph->createClone(node, copy_of));
      for (size_t i = 0; i < node->outputs().size(); ++i) copies[node->output(i)] = copy->output(i);
    };
    copy_of = [&](Value* value) {
      if (copies.count(value)) return copies.at(value);
      if (IsFixed(value->node()) && (is_rare || !Weight::IsDeferred(value->node()))) {
        copy_node(value->node());
        return copies.at(value);
      }
      step.inputs.push_back(SlotOf(value));
      return copies[value] = graph->addInput()->setType(value->type());
    };
    std::unordered_set<const Node*> inside(nodes.begin(), nodes.end());
    const auto is_inside = [&](const torch::jit::Use& use) {
      const Node* user = use.user;
      while (user && !inside.count(user)) user = user->owningBlock()->owningNode();
      return user != nullptr;
    };
    for (Node* node : nodes) {
      copy_node(node);
      for (Value* output : node->outputs()) {
        if (std::all_of(output->uses().begin(), output->uses().end(), is_inside)) continue;
        graph->registerOutput(copies.at(output));
        step.outputs.push_back(SlotOf(output));
      }
    }
    for (Node* end : NodesOf(graph, {"prim::Enter", "prim::Exit"})) SpellAsCall(end);
    step.kind = std::make_shared<LibtorchStep>(graph);
    step.is_lasting = is_lasting;
    return step;
  }

  const Matcher& matcher_;
  const Model& model_;
  std::unordered_map<const Node*, Attribute> state_;
  std::unordered_map<const Value*, plan::Slot> slots_;
  plan::Plan plan_;
};

}  // namespace

plan::Plan Emit(const GraphPtr& graph, const Matcher& matcher, const Model& model) {
  return Emitter(graph, matcher, model).Take();
}

}  // namespace torchrun
