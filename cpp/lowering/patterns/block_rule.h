// Which linear layers get a scale for each block of their weights and inputs. It goes by the graph and the weights.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

constexpr int64_t kLeastVocabulary = 4096;  // a smaller table is of positions, or costs little

// Whether this linear layer's output becomes attention's values. Those are few, and 4 bits cost them the most.
bool MakesAttentionsValues(const Node* linear);

class BlockRule {
 public:
  explicit BlockRule(const Matcher& matcher);

  // Null where one scale for each filter and each row will do, or the precision has no blocks.
  const kernels::Kernel* KernelFor(const Node* layer, const Weight& weight, Precision asked) const;
  bool expects_outliers() const { return expects_outliers_; }

 private:
  bool IsVocabulary(const Weight& weight) const;

  const bool expects_outliers_;
  std::vector<at::Tensor> tables_;  // of the embeddings
};

}  // namespace torchrun
