#include "lowering/passes/exactness.h"

#include <torch/csrc/jit/passes/frozen_conv_folding.h>

#include <cmath>

namespace torchrun {
namespace {

// Trained filters span more than this, even once they were rounded to bfloat16.
constexpr int kMostExactBits = 10;
constexpr int64_t kMostWeightsForEachZero = 16;

// Whether all are whole numbers, or small multiples of one power of two. Zeros alone stay exact in any rewrite.
bool AreRound(const float* first, const float* last) {
  const auto are_multiples_of = [&](float unit) {
    return std::all_of(first, last, [&](float weight) { return std::fmod(weight, unit) == 0; });
  };
  // Most filters are told by their first weight.
  const float* const nonzero = std::find_if(first, last, [](float weight) { return weight != 0; });
  if (nonzero == last || !std::isfinite(*nonzero)) return false;
  const auto unit_for = [](float weight) {
    return std::min(1.f, std::ldexp(1.f, std::ilogb(weight) - kMostExactBits));
  };
  if (std::fmod(*nonzero, unit_for(*nonzero)) != 0) return false;
  const auto is_smaller = [](float a, float b) { return std::abs(a) < std::abs(b); };
  return are_multiples_of(unit_for(*std::max_element(first, last, is_smaller)));
}

bool AreSparseOrNotFinite(const float* first, const float* last) {
  int64_t zeros = 0, finite = 0;
  for (const float* weight = first; weight != last; ++weight) {
    zeros += *weight == 0;
    finite += std::isfinite(*weight);
  }
  return finite < last - first || (zeros < last - first && zeros * kMostWeightsForEachZero > last - first);
}

bool AnyFilter(const at::Tensor& weight, bool (*test)(const float*, const float*)) {
  const at::Tensor dense = weight.contiguous();
  const float* const data = dense.const_data_ptr<float>();
  for (int64_t at = 0, size = dense.numel() / dense.size(0); at < dense.numel(); at += size) {
    if (test(data + at, data + at + size)) return true;
  }
  return false;
}

}  // namespace

bool MayHaveExactSums(const at::Tensor& weight) { return AnyFilter(weight, AreRound); }

bool NeedsDirectSums(const at::Tensor& weight) {
  return MayHaveExactSums(weight) || AnyFilter(weight, AreSparseOrNotFinite);
}

void FoldIntoConvolutions(GraphPtr graph) {
  // libtorch folds only into a convolution that has one user, so these get a second for the while.
  std::vector<Node*> users;
  for (Node* node : NodesOf(graph, {"aten::conv1d", "aten::conv2d", "aten::conv3d", "aten::_convolution"})) {
    const at::Tensor weight = FloatConstant(node->input(1));
    if (weight.defined() && weight.dim() > 0 && MayHaveExactSums(weight))
      users.push_back(graph->create(c10::prim::Print, {node->output()}, 0)->insertAfter(node));
  }
  for (bool changed = true; changed;) {
    changed = torch::jit::FoldFrozenConvBatchnorm(graph);
    changed |= torch::jit::FoldFrozenConvAddOrSub(graph);
    changed |= torch::jit::FoldFrozenConvMulOrDiv(graph);
  }
  for (Node* user : users) user->destroy();
}

}  // namespace torchrun
