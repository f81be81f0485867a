// Folds batch norms, sums and scales into the convolutions before them.
#include <ATen/ops/full.h>

#include "lowering/passes/exactness.h"
#include "lowering/passes/passes.h"
#include "lowering/passes/weight.h"

namespace torchrun {
namespace {

// A number, or a tensor that has one for each channel of an image of this rank. Otherwise undefined.
at::Tensor ForEachChannel(const Value* value, int64_t rank, int64_t channels) {
  if (const auto number = NumberConstant(value)) return at::full({channels}, *number, at::kDouble).to(at::kFloat);
  const at::Tensor given = FloatConstant(value);
  if (!given.defined() || given.dim() > rank) return {};
  const bool fits =
      given.numel() == 1 || (given.numel() == channels && given.dim() >= rank - 1 && given.size(1 - rank) == channels);
  return fits ? given.reshape({-1}).expand({channels}) : at::Tensor();
}

std::optional<ChannelMap> MatchChannelMap(const Node* node, int64_t rank, int64_t channels) {
  if (const auto norm = MatchBatchNorm(node)) return norm->factor.size(0) == channels ? norm : std::nullopt;
  const bool subtracts = Is(node, {"aten::sub"}) && node->inputs().size() == 3, divides = IsArithmetic(node, "div");
  const bool shifts = subtracts || IsArithmetic(node, "add");
  if (shifts ? !IsConstant(node->input(2), 1) : !divides && !IsArithmetic(node, "mul")) return std::nullopt;
  const at::Tensor other = ForEachChannel(node->input(1), rank, channels);
  if (!other.defined()) return std::nullopt;
  const at::Tensor ones = at::full({channels}, 1, at::kFloat), zeros = at::full({channels}, 0, at::kFloat);
  if (shifts) return ChannelMap{ones, subtracts ? other.neg() : other};
  return ChannelMap{divides ? ones.div(other) : other, zeros};
}

bool AreFinite(const at::Tensor& list) {
  const at::Tensor dense = list.contiguous();
  const float* const first = dense.const_data_ptr<float>();
  return std::all_of(first, first + dense.numel(), [](float number) { return std::isfinite(number); });
}

void FoldInto(Node* convolution) {
  const at::Tensor weight = FloatConstant(convolution->input(1));
  at::Tensor bias = FloatConstant(convolution->input(2)), factor;
  const std::optional<bool> is_transposed = IsTransposed(convolution);
  if (!weight.defined() || weight.dim() < 3 || !is_transposed ||
      (*is_transposed && !IsConstant(convolution->namedInput("groups"), 1)))
    return;
  const int64_t channels = weight.size(*is_transposed);
  if (bias.defined() ? !bias.sizes().equals({channels}) : !convolution->input(2)->mustBeNone()) return;
  for (Value* output = convolution->output(); output->uses().size() == 1 && output->uses()[0].offset == 0;) {
    Node* const next = output->uses()[0].user;
    const std::optional<ChannelMap> map = MatchChannelMap(next, weight.dim(), channels);
    if (!map || !AreFinite(map->factor) || !AreFinite(map->addend) ||
        next->owningBlock() != convolution->owningBlock() || (!factor.defined() && MayHaveExactSums(weight)))
      break;
    factor = factor.defined() ? factor.mul(map->factor) : map->factor;
    bias = bias.defined() ? bias.mul(map->factor).add(map->addend) : map->addend;
    next->output()->replaceAllUsesWith(output);
    next->destroy();
  }
  if (!factor.defined()) return;
  std::vector<int64_t> sizes(weight.dim(), 1);
  sizes[*is_transposed] = channels;
  convolution->replaceInput(1, Weight{{weight}, factor.reshape(sizes)}.InsertBefore(convolution));
  convolution->replaceInput(2, ConstantBefore(convolution, bias));
}

}  // namespace

void FoldIntoConvolutions(const GraphPtr& graph) {
  for (Node* convolution :
       NodesOf(graph, {"aten::conv1d", "aten::conv2d", "aten::conv3d", "aten::convolution", "aten::_convolution",
                       "aten::_convolution_mode", "aten::conv_transpose1d", "aten::conv_transpose2d"}))
    FoldInto(convolution);
}

}  // namespace torchrun
