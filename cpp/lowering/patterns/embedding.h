// The embeddings whose tables are packed: those that are tied to a linear layer, and in a lower precision a language
// model's vocabulary.
#pragma once

#include "lowering/patterns/block_rule.h"

namespace torchrun {

class Embeddings {
 public:
  void NoteLinear(const Weight& weight, std::shared_ptr<plan::PackedWeights> packed);
  void MatchAll(Matcher& matcher, const BlockRule& blocks) const;

 private:
  std::shared_ptr<plan::PackedWeights> PackedTable(Matcher& matcher, const BlockRule& blocks, Node* lookup,
                                                   const at::Tensor& table) const;

  std::vector<std::pair<at::Tensor, std::shared_ptr<plan::PackedWeights>>> linear_;
};

}  // namespace torchrun
