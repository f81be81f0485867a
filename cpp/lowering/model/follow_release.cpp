#include "lowering/model/follow_release.h"

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/passes/inliner.h>
#include <torch/csrc/jit/runtime/operator.h>

#include <mutex>

#include "lowering/model/reach.h"

namespace torchrun {
namespace {

// Those that this SDK's libtorch lacks.
const std::unordered_map<c10::Symbol, const OperatorChange*>& LackingChanges() {
  static const auto lacking = [] {
    std::unordered_map<c10::Symbol, const OperatorChange*> by_operator;
    for (const OperatorChange& change : Changes()) {
      if (change.since <= kSdkRelease) continue;
      for (const std::string& name : Split(change.operators, ' ')) by_operator[c10::Symbol::aten(name)] = &change;
    }
    return by_operator;
  }();
  return lacking;
}

const OperatorChange* ChangeOf(const Node* node) {
  const auto found = LackingChanges().find(node->kind());
  if (found == LackingChanges().end() || !node->maybeSchema() || node->outputs().empty() || !IsTensor(node->output(0)))
    return nullptr;
  const OperatorChange* change = found->second;
  const auto& arguments = node->schema().arguments();
  const bool has_out = std::any_of(arguments.begin(), arguments.end(), [](const auto& each) { return each.is_out(); });
  return has_out || (change->concerns && !change->concerns(node)) ? nullptr : change;
}

bool MeetsTypes(const OperatorChange& change, const ElementTypes& types) {
  return change.types.empty() ||
         std::any_of(types.begin(), types.end(), [&](at::ScalarType type) { return change.types.count(type); });
}

// A norm's schema does not say that it updates its statistics, and libtorch knows that only by the norm's name.
std::vector<c10::Argument> AdmittingWrites(std::vector<c10::Argument> arguments) {
  for (c10::Argument& argument : arguments) {
    if (!StartsWith(argument.name(), "running_") || argument.alias_info()) continue;
    const std::string& name = argument.name();
    argument =
        c10::Argument(torch::jit::parseSchema("aten::f(Tensor(" + name + "!)? " + name + ") -> ()").arguments()[0]);
  }
  return arguments;
}

c10::Symbol StandInFor(const torch::jit::Operator& old, const OperatorChange& change, bool doubts) {
  const c10::FunctionSchema& schema = old.schema();
  const std::string name = Format("torchrun::%s_%s_%s", doubts ? "doubtful" : "newer",
                                  Split(schema.name(), ':').back().c_str(), schema.overload_name().c_str());
  static std::mutex registering;
  static std::set<std::string> registered;
  const std::lock_guard<std::mutex> lock(registering);
  if (!registered.insert(name).second) return c10::Symbol::fromQualString(name);
  const auto run = [schema, operation = old.getOperation(), &change, doubts](torch::jit::Stack& stack) {
    OldCall call{schema, operation, torch::jit::pop(stack, schema.arguments().size())};
    if (const char* advice = doubts ? change.doubt(call) : nullptr) {
      throw OfNewerPyTorch(Format("PyTorch %d.%d and this SDK's " TORCH_VERSION " differ on this call of %s, and "
                                  "TorchScript does not say which saved it. %s, or use torch.export.",
                                  change.since.first, change.since.second, schema.name().c_str(), advice));
    }
    for (c10::IValue& result : change.answer(call)) stack.push_back(std::move(result));
  };
  torch::jit::registerOperator({name, "", AdmittingWrites(schema.arguments()), schema.returns(),
                                torch::jit::Operation(run), c10::AliasAnalysisKind::FROM_SCHEMA});
  return c10::Symbol::fromQualString(name);
}

Node* PutStandIn(Node* old, const OperatorChange& change, bool doubts) {
  Node* node = old->replaceWithNewSymbol(StandInFor(old->getOperator(), change, doubts));
  node->copyMetadata(old);
  DeclareOperators(node, {old->kind().toQualString()});
  old->destroy();
  return node;
}

// Of its weights, its constants, the inputs of its trace, and its casts.
ElementTypes TypesNamedBy(const Loaded& loaded, const std::vector<GraphPtr>& graphs) {
  ElementTypes types;
  const auto add = [&](const c10::IValue& part) {
    if (part.isTensor() && part.toTensor().defined()) types.insert(part.toTensor().scalar_type());
    return false;
  };
  for (const c10::IValue& attribute : loaded.module.attributes()) add(attribute);
  for (const auto& example : loaded.examples) {
    for (const c10::IValue& argument : example.second.arguments) argument.visit(add);
  }
  for (const GraphPtr& graph : graphs) {
    ForEachNode(graph->block(), [&](const Node* node) {
      if (node->kind() == c10::prim::Constant && IsTensor(node->output())) add(*torch::jit::toIValue(node->output()));
      if (!Is(node, {"aten::to"}) || !node->maybeSchema() || !node->hasNamedInput("dtype")) return;
      const auto type = torch::jit::toIValue(node->namedInput("dtype"));
      if (type && type->isInt()) types.insert(type->toScalarType());
    });
  }
  // With no real numbers of its own, it computes in whatever it is given.
  if (std::none_of(types.begin(), types.end(), c10::isFloatingType)) types.insert(at::kHalf);
  return types;
}

void FollowInScript(const GraphPtr& graph, const ElementTypes& named) {
  std::vector<std::pair<Node*, const OperatorChange*>> found;
  ForEachNode(graph->block(), [&](Node* node) {
    const OperatorChange* change = ChangeOf(node);
    if (change && (!change->concerns || MeetsTypes(*change, named))) found.emplace_back(node, change);
  });
  for (const auto& [node, change] : found) PutStandIn(node, *change, change->doubt != nullptr);
}

}  // namespace

Node* FollowRelease(Node* node, const ElementTypes& types, Release saved_by) {
  const OperatorChange* change = ChangeOf(node);
  if (!change || !MeetsTypes(*change, types) || (change->doubt && saved_by < change->since)) return node;
  return PutStandIn(node, *change, /*doubts=*/false);
}

void FollowAnyRelease(const Loaded& loaded) {
  if (LackingChanges().empty()) return;
  std::vector<GraphPtr> graphs;
  for (torch::jit::Function* function : loaded.module._ivalue()->compilation_unit()->get_functions()) {
    if (function->isGraphFunction()) graphs.push_back(torch::jit::toGraphFunction(*function).graph());
  }
  const ElementTypes named = TypesNamedBy(loaded, graphs);
  for (const GraphPtr& graph : graphs) FollowInScript(graph, named);
  if (!named.count(at::kHalf)) return;
  // Only its caller knows whether a script's F.instance_norm gets running statistics.
  for (const torch::jit::Method& method : loaded.module.get_methods()) {
    torch::jit::Inline(*method.graph());
    FollowInScript(method.graph(), named);
  }
}

}  // namespace torchrun
