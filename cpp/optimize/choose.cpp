#include "optimize/choose.h"

#include <ATen/ScalarOps.h>

#include <cmath>
#include <set>

#include "common/error.h"
#include "common/host.h"
#include "common/measure.h"
#include "common/model_file.h"
#include "common/text.h"

namespace torchrun {
namespace {

// Sums in another order stay well below this; a wrong rewrite does not.
constexpr double kMostScaledError = 1e-4;
constexpr size_t kLeastRounds = 3, kMostRounds = 200;
constexpr double kRaceMs = 300;

// Our kernels, then oneDNN's (with ACL on ARM), then neither. Which is fastest depends on the CPU.
const std::vector<Names>& Candidates() {
  static const std::vector<Names> candidates = {
      {"reuse-buffers", "merge-qkv", "packed-linear", "packed-conv", "winograd", "packed-attention", "onednn-conv"},
      {"reuse-buffers", "merge-qkv", "onednn-linear", "onednn-conv"},
      {"reuse-buffers"},
  };
  return candidates;
}

class Comparison {
 public:
  Difference Of(const c10::IValue& actual, const c10::IValue& expected) {
    Add(actual, expected);
    difference_.relative = std::sqrt(squared_error_ / std::max(squared_size_, 1e-300));
    return difference_;
  }

 private:
  void Expect(bool same) { difference_.same_structure &= same; }

  void AddAll(at::ArrayRef<c10::IValue> actual, at::ArrayRef<c10::IValue> expected) {
    Expect(actual.size() == expected.size());
    for (size_t i = 0; i < std::min(actual.size(), expected.size()); ++i) Add(actual[i], expected[i]);
  }

  void Add(const c10::IValue& actual, const c10::IValue& expected) {
    if (actual.tagKind() != expected.tagKind()) return Expect(false);
    if (actual.isTensor()) return AddTensor(actual.toTensor(), expected.toTensor());
    if (actual.isDouble())
      return AddTensor(c10::scalar_to_tensor(actual.toDouble()), c10::scalar_to_tensor(expected.toDouble()));
    if (actual.isTuple())
      return AddAll(actual.toTupleRef().elements().asArrayRef(), expected.toTupleRef().elements().asArrayRef());
    if (actual.isList()) return AddAll(actual.toListRef(), expected.toListRef());
    if (!actual.isGenericDict()) return Expect(actual == expected);
    const auto entries = [](const c10::IValue& dict) {
      Stack flat;
      for (const auto& entry : dict.toGenericDict()) flat.insert(flat.end(), {entry.key(), entry.value()});
      return flat;
    };
    AddAll(entries(actual), entries(expected));
  }

  void AddTensor(const at::Tensor& actual, const at::Tensor& expected) {
    if (!actual.defined() || !expected.defined()) return Expect(actual.defined() == expected.defined());
    if (actual.sizes() != expected.sizes() || actual.scalar_type() != expected.scalar_type()) return Expect(false);
    const at::Tensor a = AsDense(actual), e = AsDense(expected);
    if (!a.is_floating_point() && !a.is_complex()) return Expect(a.equal(e));
    const auto finite = [](const at::Tensor& tensor) {
      return tensor.to(tensor.is_complex() ? at::kComplexDouble : at::kDouble)
          .masked_fill(tensor.isfinite().logical_not(), 0);
    };
    const at::Tensor odd = a.isfinite().logical_and(e.isfinite()).logical_not();
    Expect(a.masked_select(odd).allclose(e.masked_select(odd), 0, 0, /*equal_nan=*/true));
    if (a.numel() == 0) return;
    const at::Tensor error = finite(a).sub(finite(e)).abs(), size = finite(e).abs();
    const double worst = error.max().item<double>();
    difference_.max_abs = std::max(difference_.max_abs, worst);
    difference_.max_scaled = std::max(difference_.max_scaled, worst / std::max(size.max().item<double>(), 1e-300));
    squared_error_ += error.square().sum().item<double>();
    squared_size_ += size.square().sum().item<double>();
  }

  Difference difference_;
  double squared_error_ = 0, squared_size_ = 0;
};

class Chooser {
 public:
  Chooser(const Model& model, const Settings& settings, const Stack& arguments, const c10::IValue& expected)
      : model_(model),
        settings_(settings),
        arguments_(arguments),
        expected_(expected),
        lowers_precision_(settings.precision != "fp32"),
        insists_(lowers_precision_ || !settings.rewrites.empty()) {}

  Choice Choose() {
    if (const auto frozen = TryToFreeze()) {
      const std::vector<Names> candidates =
          settings_.rewrites.empty() ? Candidates() : std::vector<Names>{settings_.rewrites};
      for (const Names& rewrites : candidates) {
        // The last candidate is part of the others; and an emulator's times could not rank them.
        if (choice_.variant && (IsEmulated() || lowers_precision_ || &rewrites == &candidates.back())) break;
        Try(*frozen, rewrites);
      }
    }
    if (lowers_precision_ && !choice_.variant) {
      throw BadInput(
          "--precision " + settings_.precision + " cannot be applied: " + choice_.dropped.front().reason + ".",
          "Use fp32.");
    }
    if (lowers_precision_ && choice_.speedup.value_or(1) < 1) {
      choice_.warnings.push_back(
          {"slow_precision", settings_.precision + " is slower than plain fp32 here. Use fp32."});
    }
    return std::move(choice_);
  }

 private:
  std::optional<FrozenModel> TryToFreeze() {
    if (model_.keeps_state()) {
      choice_.dropped.push_back({"freeze", "the model changes its own state, so calls cannot be compared"});
      return std::nullopt;
    }
    try {
      return FrozenModel(model_);
    } catch (const std::exception& error) {
      choice_.dropped.push_back({"freeze", Condense(error.what())});
      return std::nullopt;
    }
  }

  // A null variant is the plain model.
  double TimeCall(const Variant* variant, c10::IValue* answer = nullptr) const {
    const double start = NowMs();
    c10::IValue output = variant ? variant->Call(arguments_) : model_.Call(arguments_);
    const double elapsed = NowMs() - start;
    if (answer) *answer = std::move(output);
    return elapsed;
  }

  // How many times faster the challenger is. Calls alternate, so that noise falls on both.
  double Race(const Variant* challenger, const Variant* holder) const {
    if (!holder) TimeCall(nullptr), TimeCall(nullptr);  // libtorch optimises during its first three calls
    std::vector<double> ratios;
    for (const double start = NowMs();
         ratios.size() < kLeastRounds || (NowMs() - start < kRaceMs && ratios.size() < kMostRounds);) {
      const double held = TimeCall(holder);
      ratios.push_back(held / TimeCall(challenger));
    }
    return Median(ratios);
  }

  void Try(const FrozenModel& frozen, const Names& rewrites) {
    std::string name = Join(rewrites, ",");
    const auto drop = [&](const std::string& reason) { choice_.dropped.push_back({name, reason}); };
    try {
      auto variant = std::make_unique<Variant>(model_, frozen, rewrites, settings_.precision);
      const Names& applied = variant->applied();
      name = Join(applied, ",");
      if (!tried_.insert(name).second) return;
      if (lowers_precision_ && !std::count(applied.begin(), applied.end(), settings_.precision))
        return drop("the model has no layer that it serves");

      c10::IValue answer;
      const double first_run_ms = TimeCall(variant.get(), &answer);
      const Difference difference = Comparison().Of(answer, expected_);
      if (!lowers_precision_ && !difference.same_structure) return drop("its answers differ from the plain model's");
      if (!lowers_precision_ && difference.max_scaled > kMostScaledError) {
        return drop(Format("its answers differ from the plain model's by %.2g", difference.max_abs));
      }
      if (!difference.same_structure) {
        choice_.warnings.push_back(
            {"changed_answers", "At this precision, shapes, whole numbers or NaNs in the answer differ from fp32's."});
      }
      if (!IsEmulated()) {
        const double gain = Race(variant.get(), choice_.variant.get());
        const double speedup = gain * choice_.speedup.value_or(1);
        if (gain <= 1 && !insists_)
          return drop(
              Format("it is slower than %s (%.2fx plain)", choice_.variant ? "the one in use" : "plain", speedup));
        if (choice_.variant) {
          choice_.dropped.push_back({Join(choice_.variant->applied(), ","),
                                     Format("it is slower than the one in use (%.2fx plain)", *choice_.speedup)});
        }
        choice_.speedup = speedup;
      }
      choice_.variant = std::move(variant);
      choice_.difference = difference;
      choice_.first_run_ms = first_run_ms;
    } catch (const std::exception& error) {
      drop("it fails: " + Condense(error.what()));
    }
  }

  const Model& model_;
  const Settings& settings_;
  const Stack& arguments_;
  const c10::IValue& expected_;
  const bool lowers_precision_, insists_;
  std::set<std::string> tried_;
  Choice choice_;
};

}  // namespace

void CheckRewriteNames(const Settings& settings) {
  for (const std::string& name : settings.rewrites) {
    if (!std::count(RewriteNames().begin(), RewriteNames().end(), name)) {
      throw BadInput("There is no rewrite '" + name + "'.", "Choose among: " + Join(RewriteNames(), ", ") + ".");
    }
  }
}

Choice Choose(const Model& model, const Settings& settings, const Stack& arguments, const c10::IValue& expected) {
  return Chooser(model, settings, arguments, expected).Choose();
}

}  // namespace torchrun
