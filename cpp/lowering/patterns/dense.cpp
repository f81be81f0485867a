// Finds linear layers and convolutions, and picks the kernel of each.
#include "lowering/passes/exactness.h"
#include "lowering/patterns/block_rule.h"
#include "lowering/patterns/embedding.h"
#include "lowering/patterns/onednn.h"
#include "lowering/patterns/patterns.h"
#include "plan/steps/transposed_convolution.h"

namespace torchrun {
namespace {

struct Dense {
  Weight weight;  // a filter for each output channel
  at::Tensor bias;
  plan::DenseLayer layer = {};
  bool is_transposed = false;
  std::array<int64_t, 2> output_padding = {};
};

// A convolution's argument, for the height and the width.
bool ReadAxes(const Node* node, const char* name, int64_t rank, int64_t least, std::array<int64_t, 2>& axes) {
  const auto values = IntegersConstant(node->namedInput(name));
  if (!values || (values->size() != 1 && static_cast<int64_t>(values->size()) != rank - 2)) return false;
  axes = {rank == 3 ? least : values->front(), values->back()};
  return std::min(axes[0], axes[1]) >= least;
}

bool ReadWindow(const Node* node, const std::vector<int64_t>& sizes, Dense& dense) {
  plan::DenseLayer& layer = dense.layer;
  std::array<int64_t, 2> stride, dilation, padding{};
  const Value* given_padding = node->namedInput("padding");
  const bool is_same = IsConstant(given_padding, "same");
  if (!ReadAxes(node, "stride", layer.rank, 1, stride) || !ReadAxes(node, "dilation", layer.rank, 1, dilation) ||
      !(is_same || IsConstant(given_padding, "valid") || ReadAxes(node, "padding", layer.rank, 0, padding)) ||
      (dense.is_transposed && !ReadAxes(node, "output_padding", layer.rank, 0, dense.output_padding)))
    return false;
  for (int axis : {0, 1}) {
    kernels::Span& span = axis ? layer.window.x : layer.window.y;
    const int64_t taps = axis ? sizes.back() : layer.rank == 4 ? sizes[2] : 1;
    span = {taps, stride[axis], dilation[axis], padding[axis], padding[axis]};
    if (is_same) {
      span.before = (span.reach() - 1) / 2;
      span.after = span.reach() / 2;
    }
    if ((is_same && span.stride != 1) ||
        (dense.is_transposed && (span.dilation != 1 || dense.output_padding[axis] >= span.stride)))
      return false;
  }
  return true;
}

bool ReadConvolution(const Node* node, Dense& dense) {
  plan::DenseLayer& layer = dense.layer;
  const std::vector<int64_t> sizes = dense.weight.sizes();
  layer.rank = sizes.size();
  const bool is_1d = Is(node, {"aten::conv1d", "aten::conv_transpose1d"});
  const bool is_2d = Is(node, {"aten::conv2d", "aten::conv_transpose2d"});
  if (!(layer.rank == 3 && !is_2d) && !(layer.rank == 4 && !is_1d)) return false;
  const std::optional<bool> is_transposed = IsTransposed(node);
  layer.groups = NumberConstant(node->namedInput("groups")).value_or(0);
  dense.is_transposed = is_transposed.value_or(false);
  if (!is_transposed || layer.groups < 1 || sizes[0] % layer.groups || (dense.is_transposed && layer.groups > 1))
    return false;
  if (dense.is_transposed)
    dense.weight = dense.weight.Viewed([](const at::Tensor& each) { return each.transpose(0, 1); });
  return ReadWindow(node, sizes, dense);
}

std::optional<Dense> ReadDense(const Node* node) {
  const std::optional<Weight> weight = Weight::Of(node->input(1));
  if (!weight) return std::nullopt;
  Dense dense{*weight, FloatConstant(node->input(2))};
  if (node->kind() == c10::aten::linear ? weight->sizes().size() != 2 : !ReadConvolution(node, dense))
    return std::nullopt;
  const std::vector<int64_t> sizes = dense.weight.sizes();
  dense.layer.outputs = sizes[0];
  dense.layer.inputs = sizes[1] * dense.layer.groups;
  const bool fits = dense.bias.defined() ? dense.bias.sizes().equals({sizes[0]}) : node->input(2)->mustBeNone();
  return fits ? std::optional(dense) : std::nullopt;
}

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

bool TakeResidual(const Matcher& matcher, Chain& chain) {
  Node* sum = matcher.Next(chain);
  if (!IsPlainSum(sum)) return false;
  const bool is_first = sum->input(0) == chain.nodes.back()->output();
  chain.inputs.push_back(sum->input(is_first));
  chain.nodes.push_back(sum);
  return true;
}

struct Pick {
  const char* rewrite = nullptr;
  const kernels::Kernel* kernel = nullptr;  // none: oneDNN
};

// The rule. It looks at the weights' shape and the CPU's features, and at no clock.
Pick PickKernel(Matcher& matcher, Node* node, const Dense& dense, const BlockRule& blocks) {
  const Precision asked = matcher.PrecisionOf(node);
  const plan::DenseLayer& layer = dense.layer;
  const kernels::Kernel* exact = kernels::Select(kernels::Operation::kGemm);
  if (const kernels::Kernel* kernel = layer.rank ? nullptr : blocks.KernelFor(node, dense.weight, asked))
    return {NameOf(asked), kernel};
  const Precision precision = FactsOf(asked).without_blocks;
  const bool is_int8_convolution = precision == Precision::kInt8 && layer.rank;
  if (exact && precision != Precision::kFp32 && (!is_int8_convolution || matcher.Wants(rewrite::kInt8Conv))) {
    matcher.Note(NameOf(asked));
    if (layer.groups == 1 || layer.inputs / layer.groups >= kernels::kLeastNarrowGroup)
      return {is_int8_convolution ? rewrite::kInt8Conv : NameOf(asked), Select(kernels::Operation::kGemm, precision)};
  }
  if (matcher.WantsOurs(rewrite::kWinograd) && !dense.is_transposed && layer.groups == 1 &&
      kernels::Winograd::Suits(layer.window, layer.inputs, layer.outputs) && !NeedsDirectSums(dense.weight.parts[0]))
    return {rewrite::kWinograd, exact};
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
  const bool has_residual = !activation && TakeResidual(matcher, chain);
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

Match OnOurKernels(const Matcher& matcher, Chain chain, Dense dense, const Pick& pick) {
  plan::DenseLayer& layer = dense.layer;
  layer.allows_winograd = pick.rewrite == std::string_view(rewrite::kWinograd);
  if (layer.rank) TakePadding(matcher, chain, layer);
  const auto weights =
      matcher.store().Get({dense.weight, dense.bias}, layer.is_depthwise() ? nullptr : pick.kernel, layer.groups);
  plan::DenseLayer head = layer;
  size_t head_nodes = chain.nodes.size();
  const bool adds_first = TakeResidual(matcher, chain);
  layer.activation = matcher.TakeActivation(chain);
  if (!adds_first) {
    head = layer;
    head_nodes = chain.nodes.size();
    layer.residual_is_last = TakeResidual(matcher, chain);
  }
  return {chain,
          plan::Dense(layer, weights),
          {weights},
          chain.inputs.size() > 1 ? plan::Dense(head, weights) : nullptr,
          head_nodes};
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
