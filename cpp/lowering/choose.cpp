#include "lowering/choose.h"

#include <set>

#include "base/error.h"
#include "base/machine/host.h"
#include "base/model_file.h"
#include "base/text.h"
#include "session/timing/measure.h"

namespace torchrun {
namespace {

// In a model that was saved quantised, a last digit can tip a rounding, and that tips others. So any two engines differ
// by about as much as quantising cost, and this bound on the relative error catches only gross faults.
constexpr double kMostQuantisedError = 0.5;
constexpr size_t kLeastRounds = 3, kMostRounds = 200;
constexpr double kRaceMs = 300;

Names Without(Names names, const std::string& unwanted) {
  names.erase(std::remove(names.begin(), names.end(), unwanted), names.end());
  return names;
}

// Each is tried if the one before it fails the check.
std::vector<Names> Candidates() {
#ifdef __aarch64__
  const Names all = RewriteNames();
#else
  const Names all = Without(RewriteNames(), rewrite::kPackedQuantized);  // libtorch's own are fast here
#endif
  return {all, Without(all, rewrite::kWinograd), {rewrite::kReuseBuffers}};
}

Comparison Compare(const c10::IValue& actual, const c10::IValue& expected) {
  Result ours, theirs;
  AddOutput(actual, ours);
  AddOutput(expected, theirs);
  Comparison comparison;
  comparison.Add(ours.values, ours.count, theirs.values, theirs.count);
  return comparison;
}

class Chooser {
 public:
  Chooser(const Method& method, const Settings& settings, const Stack& arguments, const c10::IValue& expected)
      : method_(method),
        settings_(settings),
        arguments_(arguments),
        expected_(expected),
        precision_(kernels::PrecisionNamed(settings.precision).value()),
        lowers_precision_(precision_ != kernels::Precision::kFp32) {}

  Choice Choose() {
    for (const Names& rewrites : settings_.rewrites.empty() ? Candidates() : std::vector<Names>{settings_.rewrites}) {
      std::optional<FrozenModel> frozen = TryToFreeze();
      if (frozen) Try(std::move(*frozen), rewrites);
      if (!frozen || choice_.variant || lowers_precision_ || is_out_of_memory_) break;
    }
    if (lowers_precision_ && !choice_.variant) {
      throw BadInput(
          "--precision " + settings_.precision + " cannot be applied: " + choice_.dropped.front().reason + ".",
          "Use fp32.");
    }
    for (const std::string& name : method_.name() == settings_.method ? settings_.keep_fp32 : Names()) {
      if (!Has(choice_.variant->kept_in_fp32(), name)) {
        throw BadInput("--keep-fp32: the model has no linear, convolutional or recurrent layer '" + name + "'.",
                       "--profile lists the layers.", code::kBadOption);
      }
    }
    if (lowers_precision_) WarnOfPrecision();
    return std::move(choice_);
  }

 private:
  std::optional<FrozenModel> TryToFreeze() {
    if (const std::string obstacle = ObstacleTo(method_); !obstacle.empty()) {
      choice_.dropped.push_back({rewrite::kFreeze, obstacle});
      return std::nullopt;
    }
    try {
      return FrozenModel(method_);
    } catch (const std::exception& error) {
      Fail(rewrite::kFreeze, "", error);
      return std::nullopt;
    }
  }

  void Try(FrozenModel&& frozen, const Names& rewrites) {
    std::string name = Join(rewrites, ",");
    const auto drop = [&](const std::string& reason) { choice_.dropped.push_back({name, reason}); };
    try {
      auto variant = std::make_unique<Variant>(method_, std::move(frozen), rewrites, precision_, settings_.keep_fp32);
      name = Join(variant->applied(), ",");
      if (!tried_.insert(name).second) return;
      if (lowers_precision_ && !Has(variant->applied(), settings_.precision))
        return drop("the model has no layer that it serves");

      c10::IValue answer;
      const double start = NowMs();
      Census census = Census::Of([&] { answer = Observe(method_, *variant, arguments_); });
      const double first_run_ms = NowMs() - start;
      const Comparison comparison = Compare(answer, expected_);
      const Names& applied = variant->applied();
      const bool uses_onednn = Has(applied, rewrite::kOneDnnLinear) || Has(applied, rewrite::kOneDnnConv);
      // A guest may not turn oneDNN off to get an exact reference.
      const bool is_rounded = AsksForFastMath() && (uses_onednn || method_.model().is_guest());
      const bool is_inexact = Has(applied, rewrite::kPackedQuantized) || is_rounded;
      const bool is_near = comparison.same_structure() && comparison.relative() <= kMostQuantisedError;
      if (!lowers_precision_ && !(is_inexact ? is_near : comparison.agrees()))
        return drop("its answers differ from the plain model's: " + comparison.Detail());
      choice_.variant = std::move(variant);
      choice_.answer = std::move(answer);
      choice_.comparison = comparison;
      choice_.census = std::move(census);
      choice_.first_run_ms = first_run_ms;
    } catch (const std::exception& error) {
      Fail(name, "it fails: ", error);
    }
  }

  void Fail(const std::string& name, const std::string& preface, const std::exception& error) {
    is_out_of_memory_ = IsOutOfMemory(error);
    choice_.dropped.push_back(
        {name, is_out_of_memory_ ? "there is not enough memory" : preface + Condense(error.what())});
    if (!is_out_of_memory_) return;
    choice_.warnings.push_back({"out_of_memory",
                                "There is not enough memory to rewrite the model, so plain libtorch runs it. "
                                "Rewriting holds up to three copies of the weights for a moment."});
  }

  void WarnOfPrecision() {
    const std::string& name = settings_.precision;
    const kernels::Kernel& kernel = *kernels::Select(kernels::Operation::kGemm, precision_);
    const auto& layers = choice_.census.layers;
    if (!choice_.comparison.same_structure()) {
      choice_.warnings.push_back(
          {"changed_answers", "At this precision, shapes, whole numbers or NaNs in the answer differ from fp32's."});
    }
    if (std::none_of(layers.begin(), layers.end(), [&](const auto& layer) { return layer.kernel == kernel.name; })) {
      choice_.warnings.push_back(
          {"unused_precision", "No layer that ran would gain from " + name + ", so all are fp32."});
    } else if (kernel.only_rounds()) {
      choice_.warnings.push_back({"slow_precision", "This CPU cannot speed " + name +
                                                        " up. The numbers are rounded to " + name +
                                                        ", and multiplied in fp32. Use fp32 or int8."});
    }
  }

  const Method& method_;
  const Settings& settings_;
  const Stack& arguments_;
  const c10::IValue& expected_;
  const kernels::Precision precision_;
  const bool lowers_precision_;
  bool is_out_of_memory_ = false;
  std::set<std::string> tried_;
  Choice choice_;
};

}  // namespace

void CheckRewriteNames(const Settings& settings) {
  for (const std::string& name : settings.rewrites) {
    if (!Has(RewriteNames(), name))
      throw BadInput("There is no rewrite '" + name + "'.", "Choose among: " + Join(RewriteNames(), ", ") + ".",
                     code::kBadOption);
  }
}

std::string ObstacleTo(const Method& method) {
  if (method.model().is_machine_code()) return "AOTInductor has compiled the model already";
  if (method.differentiates()) return "the model differentiates, and the kernels have no gradients";
  if (!method.model().state().CanBeCopied()) return "the model changes its own state, in a way that cannot be copied";
  return "";
}

Choice Choose(const Method& method, const Settings& settings, const Stack& arguments, const c10::IValue& expected) {
  return Chooser(method, settings, arguments, expected).Choose();
}

double Race(const Method& method, const Variant& variant, const Stack& arguments) {
  const auto time_call = [&](const auto& runner) {
    const State::Rehearsal rehearsal(method.model().state());
    const double start = NowMs();
    runner.Call(arguments);
    return NowMs() - start;
  };
  // libtorch optimises during its first three calls.
  time_call(method);
  time_call(method);
  // Calls alternate, so that noise falls on both.
  std::vector<double> ratios;
  for (const double start = NowMs();
       ratios.size() < kLeastRounds || (NowMs() - start < kRaceMs && ratios.size() < kMostRounds);) {
    const double plain = time_call(method);
    ratios.push_back(plain / time_call(variant));
  }
  return Median(ratios);
}

}  // namespace torchrun
