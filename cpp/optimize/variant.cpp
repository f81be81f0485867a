#include "optimize/variant.h"

#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/passes/dead_code_elimination.h>
#include <torch/csrc/jit/passes/freeze_module.h>
#include <torch/csrc/jit/passes/frozen_conv_folding.h>
#include <torch/csrc/jit/passes/remove_dropout.h>
#include <torch/csrc/jit/runtime/interpreter.h>

#include "optimize/buffer_pool.h"
#include "optimize/rewrite.h"

namespace torchrun {
namespace {

bool Has(const Names& names, const std::string& name) { return std::count(names.begin(), names.end(), name) > 0; }

torch::jit::Module Freeze(const Model& model) {
  if (!model.module().hasattr("training")) return model.module();  // it was saved frozen
  return torch::jit::freeze_module(model.module(), model.method() == "forward" ? Names{} : Names{model.method()});
}

}  // namespace

const Names& RewriteNames() {
  static const Names names = {"freeze",   "reuse-buffers",    "merge-qkv",     "packed-linear", "packed-conv",
                              "winograd", "packed-attention", "onednn-linear", "onednn-conv"};
  return names;
}

FrozenModel::FrozenModel(const Model& model)
    : module(Freeze(model)), graph(module.get_method(model.method()).graph()->copy()) {
  torch::jit::removeDropout(graph);
  for (bool changed = true; changed;) {
    changed = torch::jit::FoldFrozenConvBatchnorm(graph);
    changed |= torch::jit::FoldFrozenConvAddOrSub(graph);
    changed |= torch::jit::FoldFrozenConvMulOrDiv(graph);
  }
}

Variant::Variant(const Model& model, const FrozenModel& frozen, const Names& rewrites, const std::string& precision)
    : model_(model),
      frozen_self_(frozen.module._ivalue()),
      reuse_buffers_(Has(rewrites, "reuse-buffers")),
      applied_{"freeze"} {
  if (reuse_buffers_) Note("reuse-buffers");
  const GraphPtr graph = frozen.graph->copy();
  if (PrepareForRewrites(graph)) Rewrite(graph, rewrites, precision);
  torch::jit::EliminateDeadCode(graph);
  // The bare interpreter: the profiling executor would spend the first calls on a graph that is already final.
  code_ = std::make_unique<torch::jit::Code>(graph, model.method());
}

Variant::~Variant() {
  layers_.clear();
  if (reuse_buffers_) ReuseBuffers::Release();
}

void Variant::Note(const std::string& rewrite) {
  if (!Has(applied_, rewrite)) applied_.push_back(rewrite);
}

void Variant::Rewrite(const GraphPtr& graph, const Names& rewrites, const std::string& precision) {
  if (Has(rewrites, "merge-qkv") && MergeSiblingLinears(graph)) Note("merge-qkv");
  if (Has(rewrites, "packed-attention") && ReplaceAttention(graph)) Note("packed-attention");
  FuseLayers(graph, [&](const LayerSpec& spec) -> const Layer* {
    const std::string kind = spec.is_convolution() ? "-conv" : "-linear";
    const bool winograd = Has(rewrites, "winograd") && SuitsWinograd(spec);
    const auto take = [&](const std::string& name, std::unique_ptr<Layer> layer) {
      if (!layer) return false;
      layers_.push_back(std::move(layer));
      Note(name);
      return true;
    };
    const bool taken = (precision == "int8" && take("int8", Int8Layer(spec))) ||
                       (precision == "bf16" && take("bf16", Bf16Layer(spec))) ||
                       (winograd && take("winograd", PackedLayer(spec, true))) ||
                       (Has(rewrites, "packed" + kind) && take("packed" + kind, PackedLayer(spec, false))) ||
                       (Has(rewrites, "onednn" + kind) && take("onednn" + kind, OneDnnLayer(spec)));
    return taken ? layers_.back().get() : nullptr;
  });
}

c10::IValue Variant::Call(const Stack& arguments) const {
  Stack stack = model_.StackFor(arguments);
  model_.schema().checkAndNormalizeInputs(stack);
  stack[0] = frozen_self_;
  const ReuseBuffers reuse(reuse_buffers_);
  torch::jit::InterpreterState(*code_).run(stack);
  return std::move(stack.back());
}

}  // namespace torchrun
