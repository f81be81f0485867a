#include "lowering/patterns/narrow_chains.h"

#include "lowering/calibration.h"

namespace torchrun {
namespace {

class Chains {
 public:
  explicit Chains(Matcher& matcher) : matcher_(matcher), matches_(matcher.AllMatches()) {
    for (const Match* match : matches_) {
      for (const Node* node : match->chain.nodes) owners_[node] = match;
    }
  }

  const std::vector<Match*>& matches() const { return matches_; }
  bool IsNarrow(const Match* match) const { return narrow_.count(match); }

  // A rounded output is bytes wherever a step reads them. Any other reader has them widened, which costs no digits.
  bool SuitsBytes(const Match& match) const {
    const auto& uses = OutputOf(match)->uses();
    return MayBeNarrow(match) && std::any_of(uses.begin(), uses.end(), [&](const auto& use) { return ReaderAt(use); });
  }

  // Rounding must pay. So it starts from all that could be narrow, and drops each that no longer is of use.
  void FindNarrow() {
    for (const Match* match : matches_) {
      if (match->link.role != Link::kNone && !match->link.grid && MayBeNarrow(*match)) narrow_.insert(match);
    }
    for (size_t before = SIZE_MAX; narrow_.size() < before;) {
      before = narrow_.size();
      for (auto match = matches_.rbegin(); match != matches_.rend(); ++match) {
        if (IsNarrow(*match) && !IsWanted(**match)) narrow_.erase(*match);
      }
      for (const Match* match : matches_) {
        if (match->link.role == Link::kPassesOn && !HasNarrowInputs(*match)) narrow_.erase(match);
      }
    }
  }

 private:
  static const Value* OutputOf(const Match& match) { return match.chain.nodes.back()->output(); }

  bool MayBeNarrow(const Match& match) const {
    const Node* const last = match.chain.nodes.back();
    return !matcher_.IsLasting(last) && matcher_.MayChangeLayout(last) && matcher_.IsStable(last->output());
  }

  // Null unless it takes narrow numbers.
  const Match* ReaderAt(const torch::jit::Use& use) const {
    const auto found = owners_.find(use.user);
    if (found == owners_.end()) return nullptr;
    const Link& link = found->second->link;
    return link.role != Link::kNone && link.in_floats != use.user->input(use.offset) ? found->second : nullptr;
  }

  bool IsWanted(const Match& match) const {
    bool is_wanted = false;
    for (const torch::jit::Use& use : OutputOf(match)->uses()) {
      const Match* const reader = ReaderAt(use);
      if (!reader) return false;
      is_wanted |=
          IsNarrow(reader) || (reader->link.role == Link::kMultiplies && reader->chain.inputs[0] == OutputOf(match));
    }
    return is_wanted;
  }

  // A depthwise convolution may have floats as its residual.
  bool HasNarrowInputs(const Match& match) const {
    const at::ArrayRef<Value*> inputs = match.chain.inputs;
    for (const Value* input : match.weights.empty() ? inputs : inputs.slice(0, 1)) {
      if (IsTensor(input) && input != match.link.in_floats && !IsNarrow(matcher_.EndingAt(input->node()))) return false;
    }
    return true;
  }

  const Matcher& matcher_;
  const std::vector<Match*> matches_;
  std::unordered_map<const Node*, const Match*> owners_;
  std::unordered_set<const Match*> narrow_;
};

}  // namespace

void KeepChainsNarrow(Matcher& matcher, const std::string& method) {
  const Recipe& recipe = matcher.recipe();
  Calibration* const calibration =
      recipe.calibration && recipe.calibration->method() == method ? recipe.calibration : nullptr;
  Chains chains(matcher);
  if (calibration || (recipe.precision == Precision::kFp16 && matcher.Wants(rewrite::kFp16Chains))) chains.FindNarrow();
  size_t calibrated = 0;
  for (Match* match : chains.matches()) {
    using Storage = plan::Narrowing::Storage;
    const bool is_narrow = chains.IsNarrow(match);
    if (match->link.grid) {
      const Storage storage = chains.SuitsBytes(*match) ? Storage::kBytes : Storage::kFloats;
      match->kind = match->kind->With({storage, /*always_rounds=*/true, *match->link.grid});
    } else if (calibration && (is_narrow || !match->weights.empty())) {
      match->kind = calibration->KindFor(calibrated++, *match, is_narrow);
    } else if (is_narrow) {
      match->kind = match->kind->With({Storage::kHalves});
      matcher.Note(rewrite::kFp16Chains);
    }
  }
}

}  // namespace torchrun
