#include "lowering/patterns/embedding.h"

#include "plan/steps/embedding.h"

namespace torchrun {

void Embeddings::NoteLinear(const Weight& weight, std::shared_ptr<plan::PackedWeights> packed) {
  if (weight.parts.size() == 1 && !weight.factor.defined()) linear_.emplace_back(weight.parts[0], std::move(packed));
}

std::shared_ptr<plan::PackedWeights> Embeddings::PackedTable(Matcher& matcher, const BlockRule& blocks, Node* lookup,
                                                             const at::Tensor& table) const {
  const Precision precision = matcher.PrecisionOf(lookup);
  for (const auto& [weight, packed] : linear_) {
    if (weight.is_set_to(table) && (precision != Precision::kFp32 || packed->kernel()->precision == precision))
      return packed;
  }
  if (precision == Precision::kFp32 || !blocks.expects_outliers() || table.size(0) < kLeastVocabulary) return nullptr;
  const kernels::Kernel* kernel = blocks.KernelFor(lookup, Weight{{table}}, precision);
  if (!kernel) kernel = Select(kernels::Operation::kGemm, FactsOf(precision).without_blocks);
  return kernel ? matcher.store().Get({Weight{{table}}, at::Tensor()}, kernel) : nullptr;
}

void Embeddings::MatchAll(Matcher& matcher, const BlockRule& blocks) const {
  if (!matcher.WantsOurs(rewrite::kPackedLinear)) return;
  for (Node* lookup : matcher.Find({"aten::embedding"})) {
    const at::Tensor table = FloatConstant(lookup->input(0));
    if (!table.defined() || table.dim() != 2) continue;
    if (const auto packed = PackedTable(matcher, blocks, lookup, table)) {
      matcher.Add(rewrite::kPackedLinear,
                  {{{lookup}, {lookup->input(1)}}, plan::Embedding(table.size(0), table.size(1), packed), {packed}});
    }
  }
}

}  // namespace torchrun
