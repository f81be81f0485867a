#include "lowering/saving/lower_for_file.h"

#include "base/model_file.h"
#include "lowering/choose.h"
#include "lowering/emitter.h"
#include "lowering/matched_graph.h"
#include "lowering/model/exported/contract.h"
#include "lowering/model/given.h"
#include "lowering/passes/passes.h"
#include "lowering/saving/bind_operator.h"
#include "lowering/saving/libtorch_operator.h"
#include "lowering/saving/portable_values.h"
#include "plan/operators/table.h"
#include "plan/steps/contract.h"

namespace torchrun {
namespace {

using plan::Unsavable;

// The model's state, as the variables that all its methods share.
class SharedState {
 public:
  explicit SharedState(plan::State& first) : first_(first) {}

  std::shared_ptr<plan::Variable> VariableFor(const Attribute& attribute) {
    std::shared_ptr<plan::Variable>& variable = by_attribute_[attribute];
    if (variable) return variable;
    const c10::IValue& value = attribute.first->getSlot(attribute.second);
    RequireUnshared(value);
    first_.push_back(Portable(value));
    return variable = std::make_shared<plan::StoredVariable>(first_.size() - 1);
  }

 private:
  // In a file, each part has memory of its own.
  void RequireUnshared(const c10::IValue& value) {
    value.visit([&](const c10::IValue& part) {
      const bool has_items =
          part.isTensor() && part.toTensor().defined() && part.toTensor().has_storage() && part.toTensor().numel();
      const void* const memory = has_items ? part.toTensor().storage().unsafeGetStorageImpl()
                                 : part.isList() || part.isGenericDict() ? part.internalToPointer()
                                                                         : nullptr;
      if (memory && !memories_.insert(memory).second) throw Unsavable("parts of its state share memory");
      return false;
    });
  }

  plan::State& first_;
  std::map<Attribute, std::shared_ptr<plan::Variable>> by_attribute_;
  std::set<const void*> memories_;
};

class FileEmitter final : public Emitter {
 public:
  FileEmitter(const Matcher& matcher, const Model& model, SharedState& state, std::set<std::string>& unknown,
              bool uses_libtorch)
      : Emitter(matcher, model), state_(state), unknown_(unknown), uses_libtorch_(uses_libtorch) {}

 private:
  plan::Value ConstantFor(c10::IValue value) const override { return Portable(value); }
  std::shared_ptr<plan::Variable> VariableFor(const Attribute& attribute) override {
    return state_.VariableFor(attribute);
  }
  bool Opens(Node*) const override { return true; }

  void AddOperators(Nodes nodes, plan::Block& block) override {
    for (Node* node : nodes) {
      if (AddOwnStep(node, block)) continue;
      unknown_.insert(node->kind().toQualString());
      if (uses_libtorch_ && !AddLibtorchStep(node, block))
        throw Unsavable(std::string("no step can stand for ") + node->kind().toQualString());
    }
  }

  // A layer's original weights are not saved.
  bool AddFallback(const Match& match, Nodes rest, plan::Block& block) override {
    return (match.weights.empty() || match.head) && std::all_of(rest.begin(), rest.end(), [&](Node* node) {
             return AddOwnStep(node, block) || (uses_libtorch_ && AddLibtorchStep(node, block));
           });
  }

  void Add(Node* node, at::ArrayRef<Value*> inputs, plan::KindPtr kind, plan::Block& block) {
    block.steps.push_back(StepFor(node, inputs, std::move(kind)));
    block.steps.back().is_lasting = matcher().IsLasting(node);
  }

  bool AddLibtorchStep(Node* node, plan::Block& block) {
    const plan::KindPtr kind = LibtorchOperatorOf(node);
    if (kind) Add(node, node->inputs(), kind, block);
    return kind != nullptr;
  }

  bool AddOwnStep(Node* node, plan::Block& block) {
    const auto general = [](const char* name) { return KindOf(*plan::operators::Named(name)); };
    if (Is(node, {"aten::warn"})) return true;
    if (Is(node, {"torchrun::check"})) return AddCheck(node, block);
    if (const std::optional<plan::Value> constant = KnownAnswerOf(node); constant || Is(node, {"torchrun::of_type"})) {
      Add(node, {}, general("alias"), block);
      block.steps.back().inputs = {constant ? SlotWith(*constant) : SlotOf(node->input(0))};
      return true;
    }
    const std::optional<BoundOperator> bound = BindOperator(node);
    if (!bound) return false;
    Add(node, bound->inputs, bound->kind, block);
    plan::Block otherwise{{}, block.steps.back().outputs};
    if (uses_libtorch_ && AddLibtorchStep(node, otherwise)) block.steps.back().blocks.push_back(std::move(otherwise));
    return true;
  }

  // Without libtorch, every tensor is dense, on the CPU, and has no gradient.
  std::optional<plan::Value> KnownAnswerOf(const Node* node) const {
    if (Is(node, {"torchrun::negative_zero"})) return plan::Value(-0.0);
    if (uses_libtorch_) return std::nullopt;
    if (Is(node, {"prim::layout"})) return plan::Value(int64_t{0});
    if (Is(node, {"prim::is_cpu"})) return plan::Value(true);
    const bool is_false =
        Is(node, {"prim::is_cuda", "prim::is_meta", "prim::is_mps", "prim::is_nested", "prim::is_sparse",
                  "prim::is_quantized", "prim::is_mkldnn", "prim::requires_grad", "aten::is_grad_enabled",
                  "aten::is_autocast_enabled", "aten::is_autocast_cpu_enabled"});
    return is_false ? std::optional(plan::Value(false)) : std::nullopt;
  }

  bool AddCheck(Node* node, plan::Block& block) {
    const Json spelling = Json::parse(torch::jit::toIValue(node->input(0)).value().toStringRef());
    if (!spelling.contains("contract")) {
      if (spelling.at("operator") != "aten::_assert_async") return false;
      Add(node, node->inputs().slice(1), KindOf(*plan::operators::Named("_assert_async")), block);
      return true;
    }
    const auto contract = exported::Contract::FromJson(spelling["contract"]);
    Add(node, node->inputs().slice(1), plan::Contract(contract->TermsForPlan()), block);
    for (const exported::Leaf& leaf : contract->leaves()) {
      if (leaf.constant) block.steps.back().inputs.push_back(SlotWith(Portable(*leaf.constant)));
    }
    return true;
  }

  SharedState& state_;
  std::set<std::string>& unknown_;
  const bool uses_libtorch_;
};

GraphPtr FrozenForFile(const Method& method) try {
  const GraphPtr graph = Freeze(method);
  DropGradientSwitches(graph);
  return graph;
} catch (const std::exception& error) {
  if (IsOutOfMemory(error)) throw;
  throw Unsavable(Condense(error.what()));
}

}  // namespace

plan::SavedMethod OutlineOfMethod(const Method& method) {
  plan::SavedMethod saved{method.Describe(), Described(method.schema().returns().at(0).type())};
  for (const c10::Argument& argument : at::ArrayRef(method.schema().arguments()).slice(1)) {
    saved.is_changed.push_back(method.MayChangeArgument(saved.defaults.size()));
    saved.defaults.push_back(Portable(argument.default_value().value_or(c10::IValue())));
  }
  return saved;
}

LoweredModel LowerForFile(const Model& model, const Recipe& recipe, bool uses_libtorch) {
  LoweredModel lowered{{NameOf(recipe.precision), uses_libtorch}, {}, {}};
  SharedState state(lowered.saved.first_state);
  WeightStore store;
  for (const auto& [name, method] : model.methods()) {
    if (const std::string obstacle = ObstacleTo(method); !obstacle.empty()) throw Unsavable(obstacle);
    const GraphPtr graph = FrozenForFile(method);
    const MatchedGraph matched(method, graph, recipe, store);
    plan::SavedMethod& saved = lowered.saved.methods.emplace_back(OutlineOfMethod(method));
    saved.rewrites = matched.applied;
    saved.plan = FileEmitter(*matched.matcher, model, state, lowered.unknown, uses_libtorch).Emit(graph);
    lowered.kept_in_fp32.insert(lowered.kept_in_fp32.end(), matched.matcher->kept().begin(),
                                matched.matcher->kept().end());
  }
  return lowered;
}

}  // namespace torchrun
