// Each finds the patterns of one family of layers, and has the editor replace them.
#pragma once

#include "lowering/layers/editor.h"

namespace torchrun {

void MatchDenseLayers(Editor& editor);  // linear layers and convolutions
void MatchQuantisedLayers(Editor& editor);
void MatchRecurrentLayers(Editor& editor);
void MatchAttention(Editor& editor);
void MatchPooling(Editor& editor);
void MatchRowOperators(Editor& editor);    // layer norm and softmax
void MatchRearrangements(Editor& editor);  // concatenation and upsampling
void MatchElementwise(Editor& editor);

// activation(first input + second), or times it.
Layer ArithmeticLayer(bool multiplies, const kernels::Activation& activation);
Layer ActivationLayer(const kernels::Activation& activation);

}  // namespace torchrun
