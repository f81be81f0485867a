// Each finds the patterns of one family of layers, and gives the matcher a kind of step for each.
#pragma once

#include "lowering/patterns/matcher.h"

namespace torchrun {

void MatchDenseLayers(Matcher& matcher);     // linear layers and convolutions
void MatchGroupedWeights(Matcher& matcher);  // the dynamic and weight-only layers of PT2E and torchao
void MatchQuantisedLayers(Matcher& matcher);
void MatchRecurrentLayers(Matcher& matcher);
void MatchAttention(Matcher& matcher);
void MatchCacheWrites(Matcher& matcher);
void MatchDecoderSteps(Matcher& matcher);
void MatchVectorOperators(Matcher& matcher);

}  // namespace torchrun
