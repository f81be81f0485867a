// Finds linear layers and convolutions, and picks the kernel of each.
#include "lowering/calibration.h"
#include "lowering/passes/exactness.h"
#include "lowering/patterns/block_rule.h"
#include "lowering/patterns/embedding.h"
#include "lowering/patterns/grids.h"
#include "lowering/patterns/on_blas.h"
#include "lowering/patterns/onednn.h"
#include "lowering/patterns/patterns.h"
#include "lowering/patterns/read_dense.h"
#include "plan/steps/transposed_convolution.h"

namespace torchrun {
namespace {

// Zeros that are put around the input just before, as causal and TensorFlow-style convolutions have them.
void TakePadding(const Matcher& matcher, Chain& chain, plan::DenseLayer& layer) {
  Node* pad = matcher.Feeder(chain.inputs[0], chain.nodes[0]);
  if (!Is(pad, {"aten::pad", "aten::constant_pad_nd"})) return;
  auto sizes = IntegersConstant(pad->input(1));
  const Value* fill = pad->inputs().back();
  if (!sizes || (sizes->size() != 2 && !(sizes->size() == 4 && layer.rank == 4)) ||
      *std::min_element(sizes->begin(), sizes->end()) < 0 || !(fill->mustBeNone() || IsConstant(fill, 0)) ||
      (pad->inputs().size() == 4 && !IsConstant(pad->input(2), "constant")))
    return;
  sizes->resize(4);
  layer.window.x.before += (*sizes)[0];
  layer.window.x.after += (*sizes)[1];
  layer.window.y.before += (*sizes)[2];
  layer.window.y.after += (*sizes)[3];
  chain.nodes.insert(chain.nodes.begin(), pad);
  chain.inputs[0] = pad->input(0);
}

struct Pick {
  const char* rewrite = nullptr;
  const kernels::Kernel* kernel = nullptr;  // none: oneDNN
  Precision precision = Precision::kFp32;   // of its activations. A depthwise layer has no kernel of the table
  std::optional<kernels::ByteGrid> input_grid = {};
};

bool HasNarrowGroups(const plan::DenseLayer& layer) {
  return layer.groups > 1 && layer.inputs / layer.groups < kernels::kLeastNarrowGroup;
}

bool SuitsWinograd(const Matcher& matcher, const Dense& dense) {
  const plan::DenseLayer& layer = dense.layer;
  return matcher.WantsOurs(rewrite::kWinograd) && !dense.is_transposed && layer.groups == 1 &&
         kernels::WinogradRule::Suits(layer.window, layer.inputs, layer.outputs) &&
         (dense.weight.is_quantised() || !NeedsDirectSums(dense.weight.parts[0]));
}

// A layer of a model that was quantised statically multiplies its own bytes.
std::optional<Pick> PickForGrid(const Matcher& matcher, Node* node, const Dense& dense) {
  const char* const ours = dense.layer.rank ? rewrite::kPackedConv : rewrite::kPackedLinear;
  const std::optional<kernels::ByteGrid> grid = GridOf(matcher, node->input(0));
  if (!grid || !matcher.WantsOurs(ours) || dense.is_transposed || !dense.weight.Scales().defined() ||
      (HasNarrowGroups(dense.layer) && !dense.layer.is_depthwise()))
    return std::nullopt;
  return Pick{ours, Select(kernels::Operation::kGemm, Precision::kInt8), Precision::kInt8, grid};
}

// The rule. It looks at the weights' shape and the CPU's features, and at no clock.
Pick PickKernel(Matcher& matcher, Node* node, const Dense& dense, const BlockRule& blocks) {
  if (const std::optional<Pick> on_grid = PickForGrid(matcher, node, dense)) return *on_grid;
  const Precision asked = matcher.PrecisionOf(node);
  const plan::DenseLayer& layer = dense.layer;
  const kernels::Kernel* exact = kernels::Select(kernels::Operation::kGemm);
  if (const kernels::Kernel* kernel = layer.rank ? nullptr : blocks.KernelFor(node, dense.weight, asked))
    return {NameOf(asked), kernel, asked};
  const Precision precision = FactsOf(asked).without_blocks;
  const bool is_int8_convolution = precision == Precision::kInt8 && layer.rank;
  if (exact && precision != Precision::kFp32 && (!is_int8_convolution || matcher.Wants(rewrite::kInt8Conv))) {
    matcher.Note(NameOf(asked));
    if (!HasNarrowGroups(layer))
      return {is_int8_convolution ? rewrite::kInt8Conv : NameOf(asked), Select(kernels::Operation::kGemm, precision),
              precision};
    if (layer.is_depthwise() && matcher.Wants(rewrite::kPackedConv)) return {rewrite::kPackedConv, exact, precision};
  }
  if (SuitsWinograd(matcher, dense)) return {rewrite::kWinograd, exact};
  const char* ours = layer.rank ? rewrite::kPackedConv : rewrite::kPackedLinear;
  const char* theirs = layer.rank ? rewrite::kOneDnnConv : rewrite::kOneDnnLinear;
  const bool has_onednn = matcher.Wants(theirs) && !dense.is_transposed && OneDnnServes(layer);
  // Groups that fill only part of x86's wide vectors.
  const bool wastes_lanes = exact && exact->gemm->column_multiple > 4 && layer.groups > 1 && !layer.is_depthwise() &&
                            layer.outputs / layer.groups < exact->gemm->column_multiple;
  if (matcher.WantsOurs(ours) && !(wastes_lanes && has_onednn)) return {ours, exact};
  return has_onednn ? Pick{theirs} : Pick{};
}

Match OnOneDnn(const Matcher& matcher, Chain chain, Dense dense) {
  const at::Tensor weight = dense.weight.Compute();
  const auto activation = MatchActivation(matcher.Next(chain));
  if (activation && OneDnnApplies(*activation)) dense.layer.activation = matcher.TakeActivation(chain);
  const bool has_residual = !activation && matcher.TakeResidual(chain);
  const plan::KindPtr kind = OneDnnDense(dense.layer, weight, dense.bias);
  return {chain, kind, {}, has_residual ? kind : nullptr, 1};
}

Match Transposed(const Matcher& matcher, Chain chain, Dense dense, const kernels::Kernel& kernel) {
  const kernels::Window& window = dense.layer.window;
  dense.layer.activation = matcher.TakeActivation(chain);
  LazyFilters filters(dense.weight, dense.bias);
  filters.Rearrange(c10::str("phases ", window.y.stride, "x", window.x.stride),
                    [&](plan::FilterSource source) { return plan::SplitIntoPhases(std::move(source), window); });
  const auto weights = matcher.store().Get(filters, &kernel);
  return {chain, plan::TransposedConvolution(dense.layer, dense.output_padding, weights), {weights}};
}

// Nothing if a weight is not finite.
std::optional<kernels::Gain> GainOf(const Dense& dense) {
  const float weights = dense.weight.Compute().abs().flatten(1).sum(1).max().item<float>();
  const float bias = dense.bias.defined() ? dense.bias.abs().max().item<float>() : 0;
  return std::isfinite(weights + bias) ? std::optional(kernels::Gain{weights, bias}) : std::nullopt;
}

Match OnOurKernels(const Matcher& matcher, Chain chain, Dense dense, const Pick& pick) {
  plan::DenseLayer& layer = dense.layer;
  layer.allows_winograd = SuitsWinograd(matcher, dense);
  layer.input_grid = pick.input_grid;
  Calibration* const calibration = pick.input_grid ? nullptr : matcher.recipe().calibration;
  // In int8, a linear layer does better with a scale for each row.
  const bool may_chain =
      pick.precision == Precision::kFp16 || (layer.rank && calibration && pick.precision == Precision::kInt8);
  const std::optional<kernels::Gain> gain = may_chain ? GainOf(dense) : std::nullopt;
  layer.gain = gain.value_or(kernels::Gain{});
  const auto packed = [&](const LazyFilters& filters, const kernels::Kernel* kernel) {
    return matcher.store().Get(filters, layer.is_depthwise() ? nullptr : kernel, layer.groups);
  };
  // The kernels never change a depthwise layer's weights. They multiply bytes if those hold them.
  const bool rounds_taps = calibration && gain && layer.is_depthwise() && layer.rank == 4 && layer.window.taps() == 9;
  const bool corrects_bias =
      calibration && gain && !dense.weight.is_quantised() && (rounds_taps || !layer.is_depthwise());
  const auto weights = packed({rounds_taps ? Weight{{RoundedToBytes(dense.weight.Compute())}} : dense.weight,
                               corrects_bias ? calibration->biases().BiasOf(dense) : dense.bias},
                              pick.kernel);

  if (layer.rank) TakePadding(matcher, chain, layer);
  const auto with = [&](const std::shared_ptr<plan::PackedWeights>& own) {
    return matcher.WithEpilogue(chain, layer, [&](plan::DenseLayer each) {
      each.activation.is_rough = pick.precision != Precision::kFp32 && !pick.input_grid;
      return plan::Dense(each, own);
    });
  };
  Match match = with(weights);
  match.weights = {weights};
  if (gain || pick.input_grid) match.link.role = layer.is_depthwise() ? Link::kPassesOn : Link::kMultiplies;
  match.link.grid = TakeGrid(matcher, match.chain);
  if (calibration && !calibration->is_done() && pick.precision != Precision::kFp32) {
    match.weights.push_back(packed({dense.weight, dense.bias}, kernels::Select(kernels::Operation::kGemm)));
    const plan::KindPtr exact = with(match.weights.back()).kind;
    match.link.in_fp32 = corrects_bias ? calibration->biases().Watching(dense, exact) : exact;
  }
  return match;
}

}  // namespace

void MatchDenseLayers(Matcher& matcher) {
  const BlockRule blocks(matcher);
  Embeddings embeddings;
  for (Node* node :
       matcher.Find({"aten::linear", "aten::conv1d", "aten::conv2d", "aten::convolution", "aten::_convolution",
                     "aten::_convolution_mode", "aten::conv_transpose1d", "aten::conv_transpose2d"})) {
    const std::optional<Dense> dense = ReadDense(node);
    if (!dense || !matcher.IsStable(node->input(1)) || !matcher.IsStable(node->input(2))) continue;
    if (dense->layer.rank && !matcher.MayChangeLayout(node) && !matcher.HasStandardLayout(node)) continue;
    if (!dense->is_transposed && !dense->weight.is_quantised() &&
        MatchOnBlas(matcher, node, dense->layer, dense->weight, dense->bias))
      continue;
    const Pick pick = PickKernel(matcher, node, *dense, blocks);
    if (!pick.rewrite) continue;
    const Chain chain{{node}, {node->input(0)}};
    const Match match = !pick.kernel           ? OnOneDnn(matcher, chain, *dense)
                        : dense->is_transposed ? Transposed(matcher, chain, *dense, *pick.kernel)
                                               : OnOurKernels(matcher, chain, *dense, pick);
    if (pick.kernel && !dense->layer.rank) embeddings.NoteLinear(dense->weight, match.weights[0]);
    matcher.Add(pick.rewrite, match);
  }
  embeddings.MatchAll(matcher, blocks);
}

}  // namespace torchrun
