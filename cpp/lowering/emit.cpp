#include "lowering/emit.h"

#include "lowering/bridge.h"
#include "lowering/emitter.h"
#include "lowering/libtorch_step.h"

namespace torchrun {
namespace {

class AttributeVariable final : public plan::Variable {
 public:
  explicit AttributeVariable(const Attribute& attribute) : owner_(*attribute.first), slot_(attribute.second) {}

  plan::Value Get(const plan::State*) const override { return ToPlan(owner_.getSlot(slot_)); }
  void Set(plan::State*, const plan::Value& value) override { owner_.setSlot(slot_, ToLibtorch(value)); }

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

class InterpreterEmitter final : public Emitter {
 public:
  using Emitter::Emitter;

 private:
  plan::Value ConstantFor(c10::IValue value) const override { return ToPlan(std::move(value)); }

  std::shared_ptr<plan::Variable> VariableFor(const Attribute& attribute) override {
    return std::make_shared<AttributeVariable>(attribute);
  }

  // One with no layer in it is left to libtorch whole.
  bool Opens(Node* control) const override {
    bool holds_layer = false;
    for (torch::jit::Block* block : control->blocks())
      ForEachNode(block, [&](Node* inner) { holds_layer |= matcher().IsTaken(inner); });
    return holds_layer;
  }

  // A step takes all its memory from the arena, or none.
  void AddOperators(Nodes nodes, plan::Block& block) override {
    std::optional<bool> run_is_lasting;
    size_t first = 0;
    for (size_t next = 0; next < nodes.size(); ++next) {
      const bool is_lasting = matcher().IsLasting(nodes[next]);
      if (!is_lasting && std::none_of(nodes[next]->outputs().begin(), nodes[next]->outputs().end(), IsTensor)) continue;
      if (run_is_lasting == !is_lasting) {
        block.steps.push_back(OnLibtorch(nodes.slice(first, next - first), !is_lasting));
        first = next;
      }
      run_is_lasting = is_lasting;
    }
    if (!nodes.empty()) block.steps.push_back(OnLibtorch(nodes.slice(first), run_is_lasting.value_or(false)));
  }

  bool AddFallback(const Match&, Nodes rest, plan::Block& block) override {
    block.steps.push_back(OnLibtorch(rest, matcher().IsLasting(rest.back()), /*is_rare=*/true));
    return true;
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
};

}  // namespace

plan::Plan Emit(const GraphPtr& graph, const Matcher& matcher, const Model& model) {
  return InterpreterEmitter(matcher, model).Emit(graph);
}

}  // namespace torchrun
