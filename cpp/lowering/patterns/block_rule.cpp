#include "lowering/patterns/block_rule.h"

#include "kernels/block_weights.h"
#include "lowering/patterns/decoder.h"

namespace torchrun {
namespace {

bool HasOutliers(const at::Tensor& given) {
  const at::Tensor part = given.to(at::kFloat);
  return kernels::HaveOutliers(
      {part.const_data_ptr<float>(), part.size(0), 1, 1, part.size(1), part.stride(0), 0, 0, part.stride(1)});
}

// Through views, a cache and the repeating of heads.
bool BecomesValues(const Value* value, int steps_left) {
  return steps_left > 0 && std::any_of(value->uses().begin(), value->uses().end(), [&](const torch::jit::Use& use) {
           const Node* const user = use.user;
           if (Is(user, {"aten::scaled_dot_product_attention"})) return use.offset == 2;
           if (Is(user, {"aten::matmul", "aten::bmm"}))
             return use.offset == 1 && Is(user->input(0)->node(), {"aten::softmax"});
           return Is(user, {"aten::reshape", "aten::view", "aten::unflatten", "aten::transpose", "aten::permute",
                            "aten::contiguous", "aten::clone", "aten::unsqueeze", "aten::expand",
                            "aten::repeat_interleave", "aten::index_copy", "aten::index_copy_", "aten::index_put",
                            "aten::index_put_", "prim::ListConstruct", "aten::cat"}) &&
                  BecomesValues(user->output(), steps_left - 1);
         });
}

}  // namespace

bool MakesAttentionsValues(const Node* linear) { return BecomesValues(linear->output(), /*steps_left=*/10); }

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

const kernels::Kernel* BlockRule::KernelFor(const Node* layer, const Weight& weight, Precision asked) const {
  const kernels::Kernel* const in_asked = Select(kernels::Operation::kBlockGemm, asked);
  if (!in_asked || weight.sizes()[1] < kernels::kBlockDepth) return nullptr;
  if (const Precision wider = FactsOf(asked).without_blocks; wider != asked)
    return IsVocabulary(weight) || MakesAttentionsValues(layer) ? Select(kernels::Operation::kBlockGemm, wider)
                                                                : in_asked;
  return expects_outliers_ || std::any_of(weight.parts.begin(), weight.parts.end(), HasOutliers) ? in_asked : nullptr;
}

}  // namespace torchrun
