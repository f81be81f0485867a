#include "plan/file/kinds.h"

#include <map>

#include "plan/operators/table.h"
#include "plan/steps/attention.h"
#include "plan/steps/cache.h"
#include "plan/steps/concatenation.h"
#include "plan/steps/contract.h"
#include "plan/steps/elementwise.h"
#include "plan/steps/embedding.h"
#include "plan/steps/gate.h"
#include "plan/steps/grid.h"
#include "plan/steps/grouped_weights.h"
#include "plan/steps/layer_norm.h"
#include "plan/steps/pooling.h"
#include "plan/steps/recurrent.h"
#include "plan/steps/rms_norm.h"
#include "plan/steps/rotary.h"
#include "plan/steps/softmax.h"
#include "plan/steps/state.h"
#include "plan/steps/transposed_convolution.h"
#include "plan/steps/upsampling.h"

namespace torchrun::plan {
namespace {

using MakeBlank = KindPtr (*)();

const MakeBlank kLayerKinds[] = {
    [] { return Dense({}, nullptr); },
    [] { return TransposedConvolution({}, {}, nullptr); },
    [] { return Recurrent({}); },
    [] { return AttentionOperator({}); },
    [] { return Attention({}); },
    [] { return WriteCache({}); },
    [] { return Embedding(0, 0, nullptr); },
    [] { return QuantisedLinear({}, nullptr); },
    [] { return QuantisedEmbedding(0, 0, nullptr); },
    [] { return Gate({}); },
    [] { return RmsNorm(0); },
    [] { return Rotary(0, 0); },
    [] { return BatchedProduct(false); },
    [] { return Activation({}); },
    [] { return Arithmetic({}); },
    [] { return BatchNorm({}, {}, {}); },
    [] { return OnGrid(false); },
    LayerNorm,
    Softmax,
    Concatenation,
    [] { return WindowPooling(0, false); },
    [] { return AdaptivePooling(0); },
    MeanOverPixels,
    BilinearResizing,
    [] { return NearestUpsampling(0); },
    [] { return ReadState(nullptr); },
    [] { return WriteState(nullptr); },
    [] { return Contract({}); },
};

}  // namespace

KindPtr BlankKind(std::string_view name) {
  static const std::map<std::string_view, MakeBlank> by_name = [] {
    std::map<std::string_view, MakeBlank> named;
    for (const MakeBlank make : kLayerKinds) named[make()->name()] = make;
    return named;
  }();
  if (const auto found = by_name.find(name); found != by_name.end()) return found->second();
  const operators::Operator* const general = operators::Named(name);
  return general ? KindOf(*general) : nullptr;
}

}  // namespace torchrun::plan
