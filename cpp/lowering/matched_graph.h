// A method's frozen graph after the last pass, with all its patterns matched.
#pragma once

#include "lowering/model/model.h"
#include "lowering/patterns/matcher.h"

namespace torchrun {

struct MatchedGraph {
  // It changes the graph. The recipe must outlive this.
  MatchedGraph(const Method& method, const GraphPtr& graph, const Recipe& recipe, WeightStore& store);

  // The rewrites that found something to do, and the precision if it is a lower one and did.
  Names applied;
  std::optional<Matcher> matcher;
};

}  // namespace torchrun
