#include "lowering/planned_method.h"

#include "base/heap_trimmer.h"
#include "lowering/bridge.h"
#include "lowering/emit.h"
#include "lowering/matched_graph.h"
#include "lowering/threads.h"
#include "plan/steps/cache.h"
#include "session/timing/measure.h"

namespace torchrun {
namespace {

std::set<const void*> StoragesOfConstants(const GraphPtr& graph) {
  std::set<const void*> storages;
  for (const Node* constant : NodesOf(graph, {"prim::Constant"})) {
    torch::jit::toIValue(constant->output()).value_or(c10::IValue()).visit([&](const c10::IValue& part) {
      if (part.isTensor() && part.toTensor().has_storage())
        storages.insert(part.toTensor().storage().unsafeGetStorageImpl());
      return false;
    });
  }
  return storages;
}

// Such a step's other block holds the original weights. That of a fused residual only runs a step that does.
bool FallsBackOnOriginals(const plan::Step& step) {
  return !step.weights.empty() && !step.blocks.empty() && step.blocks[0].steps[0].weights.empty();
}

}  // namespace

class PlannedMethod::FirstCallObserver final : public AsOperators {
 public:
  explicit FirstCallObserver(PlannedMethod& owner) : owner_(owner) {}

  void Begin(const plan::Step& step, const char* operation, const char* kernel, plan::Sizes sizes) override {
    AsOperators::Begin(step, operation, kernel, sizes);
    entry_ = {step.name, operation, kernel, {}, {}, sizes};
    const double start = NowMs();
    for (const auto& weights : step.weights) weights->Pack();
    packing_ms += NowMs() - start;
  }

  void End(const plan::Step& step, const plan::Value& output, const kernels::Split& split) override {
    AsOperators::End(step, output, split);
    const plan::Axes sizes = output.AsTensor().value().sizes;
    entry_.shape = {sizes.begin(), sizes.end()};
    entry_.split = split;
    // A step that runs again is in a loop, and must not pack its weights for every round.
    std::vector<LayerRecord>& layers = owner_.census_.layers;
    if (const auto [place, is_new] = seen_.emplace(&step, layers.size()); !is_new)
      return void(++layers[place->second].calls);
    layers.push_back(entry_);
    for (const auto& weights : step.weights) {
      if (!counted_.insert(weights.get()).second) continue;
      const size_t bytes = weights->UnsealedBytes();
      if ((bytes_ += bytes) <= kMostBytesBesideOriginals) continue;
      weights->Unpack();
      trimmer_.NoteFreed(bytes);
    }
    owner_.has_large_weights_ = bytes_ > kMostBytesBesideOriginals;
  }

  void Divert(const plan::Step& step) override { owner_.diverted_.insert(&step); }

  double packing_ms = 0;

 private:
  PlannedMethod& owner_;
  LayerRecord entry_;
  std::map<const plan::Step*, size_t> seen_;  // each one's place in the census
  std::set<const plan::PackedWeights*> counted_;
  size_t bytes_ = 0;
  HeapTrimmer trimmer_;
};

PlannedMethod::PlannedMethod(const Method& method, GraphPtr graph, const Recipe& recipe, WeightStore& store)
    : method_(method), recipe_(recipe), executor_(plan_, Has(recipe.rewrites, rewrite::kReuseBuffers)) {
  const MatchedGraph matched(method, graph, recipe, store);
  applied_ = matched.applied;
  kept_in_fp32_ = matched.matcher->kept();
  attributes_ = AttributesOf(graph, method.model().module());
  constants_ = StoragesOfConstants(graph);
  plan_ = Emit(graph, *matched.matcher, method.model());
  writes_cache_ = WritesCache(plan_);
}

c10::IValue PlannedMethod::FirstCall(const Stack& arguments) {
  census_ = {};
  c10::IValue answer;
  census_.left_to_libtorch = CountOperators([&] {
    FirstCallObserver observer(*this);
    const double start = NowMs();
    answer = Run(arguments, &observer);
    first_call_ms_ = NowMs() - start - observer.packing_ms;
  });
  return answer;
}

bool PlannedMethod::has_needed_originals() const {
  return std::any_of(diverted_.begin(), diverted_.end(),
                     [](const plan::Step* step) { return FallsBackOnOriginals(*step); });
}

void PlannedMethod::DropOriginalsOf(plan::Step& step) const {
  if (FallsBackOnOriginals(step) && !diverted_.count(&step)) step.blocks.clear();
}

void PlannedMethod::DropOriginals() {
  ForEachStep(plan_.body, [&](plan::Step& step) { DropOriginalsOf(step); });
}

bool PlannedMethod::Settle(bool drops_originals) {
  bool has_packed_all = true;
  HeapTrimmer trimmer;
  ForEachStep(plan_.body, [&](plan::Step& step) {
    try {
      size_t bytes = 0;
      for (const auto& weights : step.weights) {
        weights->Pack();
        bytes += weights->UnsealedBytes();
        weights->Seal();
      }
      if (!drops_originals) return;
      DropOriginalsOf(step);
      trimmer.NoteFreed(bytes);
    } catch (const std::exception& error) {
      if (!IsOutOfMemory(error) || step.blocks.empty()) throw;
      has_packed_all = false;
      step.kind = nullptr;
    }
  });
  ForEachStep(plan_.body, [&](const plan::Step& step) {
    const auto* on_libtorch = dynamic_cast<const LibtorchStep*>(step.kind.get());
    if (on_libtorch && !on_libtorch->has_run()) unseen_.push_back(on_libtorch);
  });
  return has_packed_all;
}

c10::IValue PlannedMethod::Call(const Stack& arguments) const {
  if (!at::hasCallbacks()) return Run(arguments, nullptr);
  AsOperators observer;
  return Run(arguments, &observer);
}

c10::IValue PlannedMethod::Run(const Stack& arguments, plan::Observer* observer) const {
  Stack stack = method_.StackFor(arguments);
  method_.schema().checkAndNormalizeInputs(stack);
  c10::SmallVector<plan::Value, 8> values;
  for (size_t i = 1; i < stack.size(); ++i) values.push_back(ToPlan(std::move(stack[i])));
  return ToLibtorch(executor_.Run(values.data(), KernelThreads(), observer));
}

Census PlannedMethod::census() const {
  Census census = census_;
  for (const LibtorchStep* step : unseen_) {
    for (const std::string& name : step->has_run() ? step->operators() : Names()) ++census.left_to_libtorch[name].calls;
  }
  return census;
}

bool PlannedMethod::HoldsAsConstant(const at::Tensor& tensor) const {
  return tensor.has_storage() && constants_.count(tensor.storage().unsafeGetStorageImpl());
}

}  // namespace torchrun
