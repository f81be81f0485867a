// Grouped-query attention, as models write it for an operator that wants a head of the key for each of the query's.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

struct RepeatedHeads {
  Value* source;
  int64_t times;
  std::vector<Node*> nodes;  // that repeat them, in order
};

// Where this value is [batch][head][position][feature] with each head repeated, and `user` alone reads it.
std::optional<RepeatedHeads> FindRepeatedHeads(const Matcher& matcher, Value* value, const Node* user);

}  // namespace torchrun
