#include "lowering/choose.h"

#include <set>

#include "base/error.h"
#include "base/machine/host.h"
#include "base/model_file.h"
#include "base/text.h"
#include "lowering/model/widen.h"
#include "lowering/passes/passes.h"
#include "lowering/patterns/on_blas.h"
#include "lowering/without_onednn.h"

namespace torchrun {
namespace {

Names Without(Names names, const std::string& unwanted) {
  names.erase(std::remove(names.begin(), names.end(), unwanted), names.end());
  return names;
}

// Each is tried if the one before it fails the check.
std::vector<Names> Candidates() {
#ifdef __aarch64__
  Names all = RewriteNames();
  if (BlasKeepsProductsByDefault()) all.push_back(rewrite::kBlasProducts);
#else
  const Names all = Without(RewriteNames(), rewrite::kPackedQuantized);  // libtorch's own are fast here
#endif
  return {all, Without(all, rewrite::kWinograd), {rewrite::kReuseBuffers}};
}

// Part by part, since comparing copies each, and a state may be large.
Comparison Compare(const Outcome& actual, const Outcome& expected) {
  Comparison comparison;
  const auto add = [&](const c10::IValue& one, const c10::IValue& other) {
    Result ours, theirs;
    AddOutput(one, ours);
    AddOutput(other, theirs);
    comparison.Add(ours.values, ours.count, theirs.values, theirs.count);
  };
  add(actual.answer, expected.answer);
  if (actual.changed.size() != expected.changed.size()) {
    add(c10::ivalue::Tuple::create(actual.changed), c10::ivalue::Tuple::create(expected.changed));
  } else {
    for (size_t i = 0; i < actual.changed.size(); ++i) add(actual.changed[i], expected.changed[i]);
  }
  return comparison;
}

class Chooser {
 public:
  Chooser(const Method& method, const Settings& settings, Reference& reference, WeightStore& store)
      : method_(method),
        settings_(settings),
        reference_(reference),
        store_(store),
        precision_(PrecisionNamed(settings.precision).value()),
        lowers_precision_(precision_ != Precision::kFp32) {}

  Choice Choose() {
    for (const Names& rewrites : settings_.rewrites.empty() ? Candidates() : std::vector<Names>{settings_.rewrites}) {
      GraphPtr frozen = TryToFreeze();
      if (!frozen) break;
      Try(std::move(frozen), rewrites);
      if (choice_.planned || lowers_precision_ || is_out_of_memory_) break;
    }
    if (lowers_precision_ && !choice_.planned)
      throw PrecisionNotApplied(settings_.precision, choice_.dropped.front().reason);
    if (lowers_precision_ && method_.name() == settings_.method)
      RequireKept(settings_.keep_fp32, choice_.planned->kept_in_fp32());
    if (lowers_precision_) WarnOfPrecision();
    return std::move(choice_);
  }

 private:
  GraphPtr TryToFreeze() {
    if (const std::string obstacle = ObstacleTo(method_); !obstacle.empty()) {
      choice_.dropped.push_back({rewrite::kFreeze, obstacle});
      return nullptr;
    }
    try {
      return Freeze(method_);
    } catch (const std::exception& error) {
      Fail(rewrite::kFreeze, "", error);
      return nullptr;
    }
  }

  void Try(GraphPtr frozen, const Names& rewrites) {
    std::string name = Join(rewrites, ",");
    const auto drop = [&](const std::string& reason) { choice_.dropped.push_back({name, reason}); };
    try {
      auto planned = std::make_unique<PlannedMethod>(method_, std::move(frozen),
                                                     Recipe{rewrites, precision_, settings_.keep_fp32}, store_);
      name = Join(planned->applied(), ",");
      if (!tried_.insert(name).second) return;
      if (lowers_precision_ && !Has(planned->applied(), settings_.precision)) {
        const std::optional<at::ScalarType> half = HalfTypeOfWeights(method_.model().module());
        return drop(half ? "its weights are " + NameOf(*half) + ", and must be converted to float32 first"
                         : kServesNoLayer);
      }

      Outcome outcome =
          Observe(method_, reference_.arguments, [&](const Stack& own) { return planned->FirstCall(own); });
      Comparison comparison = Compare(outcome, reference_.outcome);
      const Names& applied = planned->applied();
      const bool uses_onednn = Has(applied, rewrite::kOneDnnLinear) || Has(applied, rewrite::kOneDnnConv);
      const bool is_rounded = reference_.is_rounded || (AsksForFastMath() && uses_onednn);
      const bool is_inexact = Has(applied, rewrite::kPackedQuantized) || is_rounded;
      const bool is_near = comparison.same_structure() && comparison.relative() <= kMostQuantisedError;
      if (!lowers_precision_ && !(is_inexact ? is_near : comparison.agrees())) {
        const std::optional<Comparison> second = SecondOpinion(outcome);
        if (!second || !second->agrees())
          return drop("its answers differ from the plain model's: " + comparison.Detail());
        comparison = *second;
      }
      choice_.planned = std::move(planned);
      reference_.outcome = std::move(outcome);
      choice_.comparison = comparison;
    } catch (const std::exception& error) {
      Fail(name, "it fails: ", error);
    }
  }

  // oneDNN has faults of its own: on ARM64 in 2.5, a depthwise 1-D convolution whose padding is as wide as its window.
  std::optional<Comparison> SecondOpinion(const Outcome& outcome) const {
    if (!reference_.may_switch_onednn) return std::nullopt;
    const WithoutOneDnn plainer;
    return Compare(outcome,
                   Observe(method_, reference_.arguments, [&](const Stack& own) { return method_.Call(own); }));
  }

  void Fail(const std::string& name, const std::string& preface, const std::exception& error) {
    is_out_of_memory_ = IsOutOfMemory(error);
    choice_.dropped.push_back(
        {name, is_out_of_memory_ ? "there is not enough memory" : preface + Condense(error.what())});
    if (is_out_of_memory_) choice_.warnings.push_back(OutOfMemoryWarning());
  }

  void WarnOfPrecision() {
    const std::string& name = settings_.precision;
    const kernels::Kernel *const plain = kernels::Select(kernels::Operation::kGemm, precision_),
                                 *const in_blocks = kernels::Select(kernels::Operation::kBlockGemm, precision_);
    const auto is_in_precision = [&](const LayerRecord& layer) {
      return (plain && layer.kernel == plain->name) || (in_blocks && layer.kernel == in_blocks->name);
    };
    const auto layers = choice_.planned->census().layers;
    if (!choice_.comparison.same_structure()) choice_.warnings.push_back(ChangedAnswersWarning());
    if (std::none_of(layers.begin(), layers.end(), is_in_precision)) {
      choice_.warnings.push_back({"unused_precision", "No layer that ran would gain from " + name + ", so " +
                                                          (plain ? "all are fp32." : "none has fewer than 8 bits.")});
    } else if (plain && plain->only_rounds()) {
      choice_.warnings.push_back({"slow_precision", "This CPU cannot speed " + name +
                                                        " up. The numbers are rounded to " + name +
                                                        ", and multiplied in fp32. Use fp32 or int8."});
    }
  }

  const Method& method_;
  const Settings& settings_;
  Reference& reference_;
  WeightStore& store_;
  const Precision precision_;
  const bool lowers_precision_;
  bool is_out_of_memory_ = false;
  std::set<std::string> tried_;
  Choice choice_;
};

}  // namespace

void CheckRewriteNames(const Settings& settings) {
  for (const std::string& name : settings.rewrites) {
    if (!Has(RewriteNames(), name) && name != rewrite::kBlasProducts)
      throw BadInput("There is no rewrite '" + name + "'.", "Choose among: " + Join(RewriteNames(), ", ") + ".",
                     code::kBadOption);
  }
}

std::string ObstacleTo(const Method& method) {
  if (method.model().is_machine_code()) return "the model is a plan, or AOTInductor has compiled it already";
  if (method.differentiates()) return "the model differentiates, and the kernels have no gradients";
  if (!method.model().state().CanBeCopied()) return "the model changes its own state, in a way that cannot be copied";
  return "";
}

Warning OutOfMemoryWarning() {
  return {"out_of_memory",
          "There is not enough memory to pack the model's weights, so plain libtorch runs its layers."};
}

Warning ChangedAnswersWarning() {
  return {"changed_answers", "At this precision, shapes, whole numbers or NaNs in the answer differ from fp32's."};
}

Error PrecisionNotApplied(const std::string& precision, const std::string& reason) {
  return BadInput("--precision " + precision + " cannot be applied: " + reason + ".", "Use fp32.");
}

void RequireKept(const Names& asked, const Names& kept) {
  for (const std::string& name : asked) {
    if (!Has(kept, name)) {
      throw BadInput("--keep-fp32: the model has no linear, convolutional or recurrent layer '" + name + "'.",
                     "--profile lists the layers.", code::kBadOption);
    }
  }
}

Outcome Observe(const Method& method, const Stack& arguments, const std::function<c10::IValue(const Stack&)>& call) {
  std::optional<State::Rehearsal> rehearsal;
  if (method.writes_state()) rehearsal.emplace(method.model().state());
  const Stack own = method.WithCopies(arguments);
  Outcome outcome{call(own), rehearsal ? method.model().state().Contents() : Stack()};
  for (size_t i = 0; i < own.size(); ++i) {
    if (!method.MayChangeArgument(i)) continue;
    MapTensors(own[i], [&](const at::Tensor& each) { return outcome.changed.emplace_back(each).toTensor(); });
  }
  return outcome;
}

Choice Choose(const Method& method, const Settings& settings, Reference& reference, WeightStore& store) {
  return Chooser(method, settings, reference, store).Choose();
}

}  // namespace torchrun
