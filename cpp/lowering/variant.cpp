#include "lowering/variant.h"

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/passes/dead_code_elimination.h>
#include <torch/csrc/jit/passes/freeze_module.h>
#include <torch/csrc/jit/runtime/interpreter.h>

#include "lowering/buffer_pool.h"
#include "lowering/layers/layers.h"
#include "lowering/model/adapt.h"
#include "lowering/passes/exactness.h"
#include "lowering/passes/passes.h"

namespace torchrun {

namespace {

bool OthersMindLayout(const Method& method) {
  for (const auto& [name, other] : method.model().methods()) {
    if (&other == &method) continue;
    const GraphPtr graph = other.Inlined();
    method.model().state().ShareWith(graph, method.model().module());
    if (Analysis(graph).pins_state()) return true;
  }
  return false;
}

}  // namespace

FrozenModel::FrozenModel(const Method& method)
    : module(method.model().WithWeights().module().clone(/*inplace=*/true)),
      graph(module.get_method(method.name()).graph()) {
  if (!module.hasattr("training")) module.register_attribute("training", c10::BoolType::get(), false);  // saved frozen
  InlineForEvaluation(graph, module);
  module.setattr("training", false);  // freezing insists, though nothing reads it any more
  method.model().state().ShareWith(graph, method.model().module());
  UnwrapTracedNumbers(graph);
  RemoveWrites(graph);
  // Freezing folds and merges operators by libtorch's own idea of what is written to.
  if (const Node* hiding = Aliases(graph).FindHiddenWrite())
    throw std::runtime_error(std::string("the model writes through the result of ") + hiding->kind().toQualString());
  torch::jit::freeze_module_inplace(&module, method.name() == "forward" ? Names{} : Names{method.name()});
  if (const Aliases aliases(graph); aliases.writes_constants() || aliases.keeps_constants())
    throw std::runtime_error("a tensor that the model writes to would become a constant");
  FoldIntoConvolutions(graph);
}

Variant::Variant(const Method& method, FrozenModel&& frozen, const Names& rewrites, kernels::Precision precision,
                 const Names& keep_fp32)
    : method_(method),
      frozen_self_(frozen.module._ivalue()),
      reuse_buffers_(Has(rewrites, rewrite::kReuseBuffers)),
      applied_{rewrite::kFreeze} {
  if (reuse_buffers_) applied_.push_back(rewrite::kReuseBuffers);
  const GraphPtr& graph = frozen.graph;
  if (Has(rewrites, rewrite::kPackedAttention)) OpenFusedTransformers(graph);
  PrepareForRewrites(graph);
  const bool pins_state = method.writes_state() && (Analysis(graph).pins_state() || OthersMindLayout(method));
  if (Has(rewrites, rewrite::kMergeQkv) && !pins_state && MergeSiblingLinears(graph))
    applied_.push_back(rewrite::kMergeQkv);
  Editor editor(graph, rewrites, precision, keep_fp32);
  if (method.has_effects()) editor.KeepOriginals();
  if (pins_state) editor.PinState();
  // Those that take in more operators come first.
  for (const auto match : {MatchAttention, MatchRecurrentLayers, MatchDenseLayers, MatchQuantisedLayers, MatchPooling,
                           MatchRowOperators, MatchRearrangements, MatchElementwise})
    match(editor);
  applied_.insert(applied_.end(), editor.applied().begin(), editor.applied().end());
  kept_in_fp32_ = editor.kept();
  sites_ = editor.Finish();
  torch::jit::EliminateDeadCode(graph);
  ForgetCallStacks(graph);
  for (const Node* constant : NodesOf(graph, {"prim::Constant"})) {
    torch::jit::toIValue(constant->output()).value_or(c10::IValue()).visit([&](const c10::IValue& part) {
      if (part.isTensor() && part.toTensor().has_storage())
        constants_.insert(part.toTensor().storage().unsafeGetStorageImpl());
      return false;
    });
  }
  // The bare interpreter: the profiling executor would spend the first calls on a graph that is already final.
  code_ = std::make_unique<torch::jit::Code>(graph, method.name());
}

Variant::~Variant() {
  sites_.clear();
  if (reuse_buffers_) ReuseBuffers::Release();
}

bool Variant::HoldsAsConstant(const at::Tensor& tensor) const {
  return tensor.has_storage() && constants_.count(tensor.storage().unsafeGetStorageImpl());
}

c10::IValue Variant::Call(const Stack& arguments) const {
  Stack stack = method_.StackFor(arguments);
  method_.schema().checkAndNormalizeInputs(stack);
  stack[0] = frozen_self_;
  const ReuseBuffers reuse(reuse_buffers_, /*for_libtorch_too=*/!method_.model().is_guest());
  torch::jit::InterpreterState(*code_).run(stack);
  return std::move(stack.back());
}

}  // namespace torchrun
