#include "lowering/patterns/block_rule.h"

#include "kernels/block_weights.h"
#include "lowering/patterns/decoder.h"

namespace torchrun {
namespace {

bool HasOutliers(const at::Tensor& part) {
  return kernels::HaveOutliers(
      {part.const_data_ptr<float>(), part.size(0), 1, 1, part.size(1), part.stride(0), 0, 0, part.stride(1)});
}

}  // namespace

BlockRule::BlockRule(const Matcher& matcher) : expects_outliers_(HasUnnormedResiduals(matcher)) {
  for (const Node* lookup : matcher.Find({"aten::embedding"})) {
    if (const at::Tensor table = FloatConstant(lookup->input(0)); table.defined()) tables_.push_back(table);
  }
}

// The layer that scores each token has no later one to even its errors out.
bool BlockRule::IsVocabulary(const Weight& weight) const {
  return std::any_of(tables_.begin(), tables_.end(), [&](const at::Tensor& table) {
    return table.is_set_to(weight.parts[0]) ||
           (table.size(0) >= kLeastVocabulary && table.size(0) == weight.sizes()[0]);
  });
}

const kernels::Kernel* BlockRule::KernelFor(const Weight& weight, Precision asked) const {
  const kernels::Kernel* const in_asked = Select(kernels::Operation::kBlockGemm, asked);
  if (!in_asked || weight.sizes()[1] < kernels::kBlockDepth) return nullptr;
  if (const Precision wider = FactsOf(asked).without_blocks; wider != asked)
    return IsVocabulary(weight) ? Select(kernels::Operation::kBlockGemm, wider) : in_asked;
  return expects_outliers_ || std::any_of(weight.parts.begin(), weight.parts.end(), HasOutliers) ? in_asked : nullptr;
}

}  // namespace torchrun
