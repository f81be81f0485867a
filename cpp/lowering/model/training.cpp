#include "lowering/model/training.h"

#include "base/text.h"
#include "lowering/model/adapt.h"

namespace torchrun {
namespace {

std::optional<c10::IValue> AsInEvaluation(const Node* node, size_t input) {
  const c10::FunctionSchema* schema = node->maybeSchema();
  const auto given = torch::jit::toIValue(node->input(input));
  if (!schema || input >= schema->arguments().size() || !given) return std::nullopt;
  const std::string& name = schema->arguments()[input].name();
  if (name == "dropout_p" && given->isDouble() && given->toDouble() > 0) return 0.0;
  if ((name != "train" && name != "training" && name != "use_input_stats") || !given->isBool() || !given->toBool())
    return std::nullopt;
  // Without running statistics, a norm uses the input's own in evaluation too.
  const bool has_statistics = node->hasNamedInput("running_mean") && !node->namedInput("running_mean")->mustBeNone();
  if (Contains(schema->name(), "_norm") && !has_statistics) return std::nullopt;
  return false;
}

bool DropsNothing(const Node* node) {
  const auto is_zero = [&](const char* name) {
    return node->hasNamedInput(name) && torch::jit::constant_as<double>(node->namedInput(name)) == 0.0;
  };
  return node->maybeSchema() && node->hasNamedInput("train") && (is_zero("p") || is_zero("dropout"));
}

bool Trains(const Node* node) {
  for (size_t i = 0; i < node->inputs().size(); ++i) {
    if (AsInEvaluation(node, i)) return !DropsNothing(node);
  }
  return false;
}

// Without their namespace, or a trimmed bundle would keep these operators for being named.
bool DrawsNumbers(const Node* node) {
  const std::string_view name = node->kind().toUnqualString();
  const auto starts = {"rand", "bernoulli", "normal", "uniform", "multinomial"};
  return node->kind().is_aten() &&
         std::any_of(starts.begin(), starts.end(), [&](const char* start) { return StartsWith(name, start); });
}

template <typename Test>
const Node* FindNode(const GraphPtr& graph, const Test& test) {
  const Node* found = nullptr;
  ForEachNode(graph->block(), [&](Node* node) {
    if (!found && test(node)) found = node;
  });
  return found;
}

// Beside the flags, what only ran because of them: a batch norm's count of calls, and stochastic depth's
// bernoulli_(p).div_(p).
void UndoTraining(const GraphPtr& graph) {
  ReplaceInputs(graph, AsInEvaluation);
  for (Node* node : NodesOf(graph, {"aten::add_", "aten::bernoulli_"})) {
    const Node* source = node->input(0)->node();
    const auto& uses = node->output()->uses();
    if (node->kind() == c10::aten::add_) {
      if (source->kind() != c10::prim::GetAttr || !EndsWith(source->s(c10::attr::name), "num_batches_tracked") ||
          !uses.empty())
        continue;
    } else {
      if (uses.size() != 1 || !Is(uses[0].user, {"aten::div_", "aten::div"}) || uses[0].offset != 0) continue;
      const torch::jit::WithInsertPoint guard(node);
      node->output()->replaceAllUsesWith(graph->insert(c10::aten::fill_, {node->input(0), node->input(1)}));
    }
    node->destroy();
  }
}

Error ModeIsUnclear(const LoadRequest& request) {
  return BadInput(request.archive.path() + " was saved in training mode, in which it gives other answers.",
                  "Pass --mode eval to run it as after eval(), or --mode saved to run it as it was saved.",
                  code::kTrainingMode);
}

// The file does not show whether the model would draw them after eval() too.
void RefuseDrawnNumbers(const LoadRequest& request, const GraphPtr& graph) {
  if (const Node* node = FindNode(graph, DrawsNumbers)) {
    throw BadInput(request.archive.path() + " was recorded in training mode, and --mode eval cannot undo its " +
                       node->kind().toQualString() + ".",
                   "Call eval() on the model and save it again, or pass --mode saved.", code::kTrainingMode);
  }
}

bool HasTrainingFlag(const torch::jit::Module& part) { return part.hasattr("training") && part.is_training(); }

// Its operators and constant flags, once the modules' flags have been read. Nothing if that leaves some unread.
std::optional<std::string> OutlineOf(const torch::jit::Module& module) {
  std::string outline;
  bool is_whole = true;
  const auto add = [&](const Node* node) {
    outline += node->kind().toQualString();
    for (const Value* input : node->inputs()) {
      const bool is_flag = input->type()->kind() == c10::TypeKind::BoolType && !DropsNothing(node);
      const bool is_number = input->type()->isSubtypeOf(*c10::NumberType::get());
      if (const auto constant = is_flag || is_number ? torch::jit::toIValue(input) : std::nullopt)
        outline += c10::str(" ", *constant);
      is_whole &= !input->type()->is_module() || Is(node, {"prim::GetAttr", "prim::SetAttr"});
    }
  };
  for (const GraphPtr& own : GraphsOf(module)) {
    const GraphPtr graph = own->copy();
    InlineForEvaluation(graph, module);
    ForEachNode(graph->block(), [&](const Node* node) {
      if (node->kind() != c10::prim::Constant) add(node);
      for (const torch::jit::Block* block : node->blocks()) add(block->return_node());
    });
    add(graph->return_node());
  }
  return is_whole ? std::optional(outline) : std::nullopt;
}

bool ReadsTrainingFlag(const torch::jit::Module& module) {
  const auto reads = [](const Node* node) {
    return node->kind() == c10::prim::GetAttr && node->s(c10::attr::name) == "training";
  };
  for (const torch::jit::Module& part : module.modules()) {
    for (const GraphPtr& graph : GraphsOf(part)) {
      if (FindNode(graph, reads)) return true;
    }
  }
  return false;
}

// Clears the flags, and returns whether a script acts otherwise for that.
bool ClearTrainingFlags(torch::jit::Module& module) {
  std::vector<torch::jit::Module> flagged;
  for (const torch::jit::Module& part : module.modules()) {
    if (HasTrainingFlag(part)) flagged.push_back(part);
  }
  const bool may_matter = !flagged.empty() && ReadsTrainingFlag(module);
  const auto before = may_matter ? OutlineOf(module) : std::nullopt;
  for (torch::jit::Module& part : flagged) part.setattr("training", false);
  return may_matter && (!before || before != OutlineOf(module));
}

}  // namespace

void SettleTorchScriptMode(Loaded& loaded, const LoadRequest& request, bool is_traced) {
  if (request.mode == "saved") return;
  std::vector<GraphPtr> recorded_in_training, flagged;
  bool trains = false;
  for (const torch::jit::Module& part : loaded.module.modules()) {
    // Calling eval() on a trace clears its flags, and not its code. PyTorch's own modules train only because of the
    // flag.
    const bool is_pytorchs = StartsWith(part.type()->name()->qualifiedName(), "__torch__.torch.nn.modules.");
    const bool is_flagged = is_traced && HasTrainingFlag(part);
    if (!is_pytorchs && !is_flagged) continue;
    for (const GraphPtr& graph : GraphsOf(part)) {
      const bool own_trains = FindNode(graph, Trains) || (is_flagged && FindNode(graph, DrawsNumbers));
      trains |= own_trains;
      if (is_traced || own_trains) recorded_in_training.push_back(graph);
      if (is_flagged) flagged.push_back(graph);
    }
  }
  const bool flags_matter = ClearTrainingFlags(loaded.module);
  if ((trains || flags_matter) && !request.mode) throw ModeIsUnclear(request);
  for (const GraphPtr& graph : recorded_in_training) UndoTraining(graph);
  for (const GraphPtr& graph : flagged) RefuseDrawnNumbers(request, graph);
  if (!trains) return;
  loaded.warnings.push_back({"traced_in_training",
                             "The model was traced in training mode. Its dropout and norms run as after eval(), and "
                             "any other branch on self.training as it was traced."});
}

void SettleExportedMode(Loaded& loaded, const LoadRequest& request, const GraphPtr& graph,
                        const std::map<std::string, std::string>& classes) {
  if (request.mode == "saved") return;
  const auto is_of = [&](Node* node, const char* package) {
    const auto found = classes.find(node->scope()->isBlank() ? "" : node->scope()->name().toUnqualString());
    return found != classes.end() && StartsWith(found->second, package);
  };
  // A program has no flags. Only PyTorch's own modules show that one was set, as they train for no other reason.
  const bool was_in_training = FindNode(graph, [&](Node* node) {
    return DrawsNumbers(node) ? is_of(node, "torch.nn.modules.dropout.")
                              : Trains(node) && is_of(node, "torch.nn.modules.");
  });
  if (was_in_training && !request.mode) throw ModeIsUnclear(request);
  if (!was_in_training && !FindNode(graph, Trains) && NodesOf(graph, {"aten::bernoulli_"}).empty()) return;
  if (request.mode) {
    UndoTraining(graph);
    RefuseDrawnNumbers(request, graph);
  }
  loaded.warnings.push_back(
      {"exported_in_training",
       request.mode ? "The model was exported in training mode. Its dropout and norms run as after eval(), and any "
                      "other branch on self.training as it was exported."
                    : "The model's own code asks for dropout or norms in training mode, and they run so, as in Python. "
                      "If that is not meant, export it after eval(). If it is, pass --mode saved."});
}

bool IsInTraining(const torch::jit::Module& module, const GraphPtr& graph) {
  return HasTrainingFlag(module) && FindNode(graph, Trains);
}

}  // namespace torchrun
