// Large fp32 products on the SDK's own BLAS, for one that is expected to beat our kernels.
#pragma once

#include "lowering/patterns/matcher.h"
#include "plan/steps/dense.h"

namespace torchrun {

namespace rewrite {
// It is not among RewriteNames(), since it suits few SDKs, and a saved plan has no BLAS.
constexpr char kBlasProducts[] = "blas-products";
}  // namespace rewrite

// One that uses SME was chosen for its products, and no model of a core tells whether ours are as fast.
bool BlasKeepsProductsByDefault();

// Takes the layer, if it is one plain product that is large enough and the rewrite is wanted.
bool MatchOnBlas(Matcher& matcher, Node* node, plan::DenseLayer layer, const Weight& weight, const at::Tensor& bias);

}  // namespace torchrun
