#include "lowering/optimised_model.h"

#include <malloc.h>

#include "base/machine/host.h"
#include "lowering/lent_memory.h"
#include "lowering/model/reach.h"
#include "lowering/passes/passes.h"
#include "lowering/without_onednn.h"
#include "session/timing/measure.h"
#include "session/timing/statistics.h"

namespace torchrun {
namespace {

constexpr double kSlowestRacedMs = 2000;  // a race calls the plain model five more times
constexpr double kRaceMs = 150;           // for each side
constexpr size_t kLeastRounds = 3, kMostRounds = 200;

// A layer's rule admits none of these, though its operator may.
bool MayHaveUnusualTensors(const torch::jit::Module& module) {
  for (const std::string& name : OperatorsOf(module)) {
    for (const char* sign : {"sparse", "nested", "mkldnn", "conj", "_neg_view"}) {
      if (Contains(name, sign)) return true;
    }
  }
  return false;
}

// The model's other methods that this one calls, as torchvision's forward calls _forward_impl.
void AddHelpers(const Method& method, std::set<const Method*>& helpers) {
  const GraphPtr graph = method.model().module().get_method(method.name()).graph();
  for (const Node* call : NodesOf(graph, {"prim::CallMethod"})) {
    if (call->input(0) != graph->inputs()[0]) continue;
    const auto found = method.model().methods().find(call->s(c10::attr::name));
    if (found != method.model().methods().end() && helpers.insert(&found->second).second)
      AddHelpers(found->second, helpers);
  }
}

}  // namespace

OptimisedModel::OptimisedModel(Model& model, Owner owner) : model_(model), owner_(owner) {
  for (const auto& [name, method] : model.methods()) choices_[&method];
}

OptimisedModel::Answers OptimisedModel::Optimise(const Method& method, const Settings& settings, const Stack& arguments,
                                                 bool races) {
  Choice& choice = choices_.at(&method);
  if (choice.planned) {  // with the method that calls it, whose check has covered it
    const Outcome outcome =
        Observe(method, arguments, [&](const Stack& own) { return choice.planned->FirstCall(own); });
    choice.first_run_ms = choice.planned->first_call_ms();
    Settle(method);
    return {std::nullopt, outcome.answer};
  }
  Reference reference{arguments, {}, AsksForFastMath() && owner_ == Owner::kProgram, owner_ == Owner::kRunner};
  if (!ObstacleTo(method).empty()) {
    choice = Choose(method, settings, reference, store_);
    return {};
  }
  std::optional<WithoutOneDnn> exact;
  if (AsksForFastMath() && owner_ == Owner::kRunner) exact.emplace();
  const double start = NowMs();
  reference.outcome = Observe(method, arguments, [&](const Stack& own) { return method.Call(own); });
  const double plain_ms = NowMs() - start;
  Answers answers{reference.outcome.answer, std::nullopt};
  if (owner_ == Owner::kRunner) ReplaceLibtorchsAllocator();
  choice = Choose(method, settings, reference, store_);
  if (exact)
    choice.warnings.push_back(
        {"fast_math", "DNNL_DEFAULT_FPMATH_MODE lowers the precision of what is left to oneDNN."});
  exact.reset();
  choice.optimize_ms = NowMs() - start - plain_ms;
  choice.first_run_ms = choice.planned ? choice.planned->first_call_ms() : plain_ms;
  reference.outcome.changed.clear();
  if (!choice.planned) return answers;
  answers.planned = std::move(reference.outcome.answer);
  const bool is_timed = owner_ == Owner::kRunner && !IsEmulated();
  if (is_timed) choice.speedup = plain_ms / choice.first_run_ms;
  if (is_timed && races && plain_ms < kSlowestRacedMs) {
    SettleAndRace(method, arguments);
  } else {
    Settle(method);
  }
  return answers;
}

void OptimisedModel::SettleAndRace(const Method& method, const Stack& arguments) {
  const double plain_ms = TimeCalls(method, arguments, /*is_plain=*/true);  // while it has its weights
  Settle(method);
  const double planned_ms = plain_ms > 0 ? TimeCalls(method, arguments, /*is_plain=*/false) : 0;
  if (planned_ms == 0) return;
  Choice& choice = choices_.at(&method);
  choice.speedup = plain_ms / planned_ms;
  choice.has_raced = true;
  const Precision precision = choice.planned->recipe().precision;
  if (precision != Precision::kFp32 && planned_ms > plain_ms)
    choice.warnings.push_back(
        {"slow_precision", Format("%s is slower than plain fp32 here. Use fp32.", NameOf(precision))});
}

void OptimisedModel::Settle(const Method& method) {
  Choice& choice = choices_.at(&method);
  const double start = NowMs();
  const bool frees = owner_ == Owner::kRunner;
  if (frees) {
    if (!has_unusual_tensors_) has_unusual_tensors_ = MayHaveUnusualTensors(model_.module());
    if (choice.planned->has_large_weights() && !choice.planned->has_needed_originals()) LowerHelpersOf(method);
    model_.ReleaseWeights(method, choice.planned->attributes());
  }
  if (!choice.planned->Settle(frees && !*has_unusual_tensors_)) choice.warnings.push_back(OutOfMemoryWarning());
  if (frees) malloc_trim(0);  // what was freed lay between blocks that stay
  choice.optimize_ms += NowMs() - start;
}

// Until they are lowered, they keep the original weights alive. So they do not wait for a call of their own.
void OptimisedModel::LowerHelpersOf(const Method& method) {
  std::set<const Method*> helpers;
  AddHelpers(method, helpers);
  for (const Method* helper : helpers) {
    Choice& choice = choices_.at(helper);
    if (choice.first_run_ms > 0 || choice.planned || !choice.dropped.empty()) continue;
    try {
      choice.planned =
          std::make_unique<PlannedMethod>(*helper, Freeze(*helper), choices_.at(&method).planned->recipe(), store_);
    } catch (const std::exception&) {
      continue;  // its own first call tries again, and reports why not
    }
    choice.comparison = choices_.at(&method).comparison;
    model_.ReleaseWeights(*helper, choice.planned->attributes());
    if (!*has_unusual_tensors_) choice.planned->DropOriginals();
  }
}

// The median. 0 if memory ran out.
double OptimisedModel::TimeCalls(const Method& method, const Stack& arguments, bool is_plain) const try {
  const auto time_call = [&] {
    const State::Rehearsal rehearsal(model_.state());
    const double start = NowMs();
    const Stack own = method.WithCopies(arguments);
    const c10::IValue answer = is_plain ? method.Call(own) : Call(method, own);
    return NowMs() - start;
  };
  // libtorch optimises during its first three calls, and a plan's second is the first in its own memory.
  time_call();
  if (is_plain) time_call();
  std::vector<double> times;
  for (const double start = NowMs();
       times.size() < kLeastRounds || (NowMs() - start < kRaceMs && times.size() < kMostRounds);)
    times.push_back(time_call());
  return Median(times);
} catch (const std::exception& error) {
  if (!IsOutOfMemory(error)) throw;
  return 0;
}

c10::IValue OptimisedModel::Call(const Method& method, const Stack& arguments) const {
  const Choice& choice = ChoiceFor(method);
  return choice.planned ? choice.planned->Call(arguments) : method.Call(arguments);
}

}  // namespace torchrun
