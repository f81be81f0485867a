// Finds linear layers and convolutions, and picks the kernel of each.
#include "kernels/winograd.h"
#include "lowering/layers/dense.h"
#include "lowering/layers/layers.h"
#include "lowering/passes/exactness.h"

namespace torchrun {
namespace {

using kernels::Precision;

struct Dense {
  DenseSpec spec;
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

bool ReadWindow(const Node* node, Dense& dense) {
  DenseSpec& spec = dense.spec;
  std::array<int64_t, 2> stride, dilation, padding{};
  const Value* given_padding = node->namedInput("padding");
  const bool is_same = IsConstant(given_padding, "same");
  if (!ReadAxes(node, "stride", spec.rank, 1, stride) || !ReadAxes(node, "dilation", spec.rank, 1, dilation) ||
      !(is_same || IsConstant(given_padding, "valid") || ReadAxes(node, "padding", spec.rank, 0, padding)) ||
      (dense.is_transposed && !ReadAxes(node, "output_padding", spec.rank, 0, dense.output_padding)))
    return false;
  for (int axis : {0, 1}) {
    kernels::Span& span = axis ? spec.window.x : spec.window.y;
    span = {spec.filters.weight.size(2 + axis), stride[axis], dilation[axis], padding[axis], padding[axis]};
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

std::optional<Dense> ReadDense(const Node* node) {
  Dense dense{{{FloatConstant(node->input(1)), FloatConstant(node->input(2))}}};
  DenseSpec& spec = dense.spec;
  at::Tensor &weight = spec.filters.weight, &bias = spec.filters.bias;
  if (!weight.defined() || (!bias.defined() && !node->input(2)->mustBeNone())) return std::nullopt;
  if (node->kind() == c10::aten::linear) {
    if (weight.dim() != 2) return std::nullopt;
  } else {
    spec.rank = weight.dim();
    const bool is_1d = Is(node, {"aten::conv1d", "aten::conv_transpose1d"});
    const bool is_2d = Is(node, {"aten::conv2d", "aten::conv_transpose2d"});
    if (!(spec.rank == 3 && !is_2d) && !(spec.rank == 4 && !is_1d)) return std::nullopt;
    if (spec.rank == 3) weight = weight.unsqueeze(2);
    const auto transposed = node->hasNamedInput("transposed") ? NumberConstant(node->namedInput("transposed"))
                                                              : node->hasNamedInput("output_padding");
    spec.groups = NumberConstant(node->namedInput("groups")).value_or(0);
    dense.is_transposed = transposed.value_or(0);
    if (!transposed || spec.groups < 1 || spec.outputs() % spec.groups || (dense.is_transposed && spec.groups > 1) ||
        !ReadWindow(node, dense))
      return std::nullopt;
  }
  if (bias.defined() && !bias.sizes().equals({weight.size(dense.is_transposed)})) return std::nullopt;
  if (bias.defined()) bias = bias.contiguous();
  return dense;
}

// Zeros that are put around the input just before, as causal and TensorFlow-style convolutions have them.
void TakePadding(const Editor& editor, Chain& chain, DenseSpec& spec) {
  Node* pad = editor.Feeder(chain.inputs[0], chain.nodes[0]);
  if (!Is(pad, {"aten::pad", "aten::constant_pad_nd"})) return;
  auto sizes = IntegersConstant(pad->input(1));
  const Value* fill = pad->inputs().back();
  if (!sizes || (sizes->size() != 2 && !(sizes->size() == 4 && spec.rank == 4)) ||
      *std::min_element(sizes->begin(), sizes->end()) < 0 || !(fill->mustBeNone() || IsConstant(fill, 0)) ||
      (pad->inputs().size() == 4 && !IsConstant(pad->input(2), "constant")))
    return;
  sizes->resize(4);
  spec.window.x.before += (*sizes)[0];
  spec.window.x.after += (*sizes)[1];
  spec.window.y.before += (*sizes)[2];
  spec.window.y.after += (*sizes)[3];
  chain.nodes.insert(chain.nodes.begin(), pad);
  chain.inputs[0] = pad->input(0);
}

// libtorch folds those behind most convolutions, but not where the padding is a word or the convolution is transposed.
void TakeBatchNorm(const Editor& editor, Chain& chain, Dense& dense) {
  Node* next = editor.Next(chain);
  const auto norm = MatchBatchNorm(next);
  Filters& filters = dense.spec.filters;
  if (!norm || norm->factor.size(0) != filters.weight.size(dense.is_transposed) || MayHaveExactSums(filters.weight))
    return;
  filters.weight =
      filters.weight.mul(dense.is_transposed ? norm->factor.view({-1, 1, 1}) : norm->factor.view({-1, 1, 1, 1}));
  filters.bias = filters.bias.defined() ? filters.bias.mul(norm->factor).add(norm->addend) : norm->addend;
  chain.nodes.push_back(next);
}

bool TakeResidual(const Editor& editor, Chain& chain) {
  Node* sum = editor.Next(chain);
  if (!IsPlainSum(sum)) return false;
  chain.inputs[1] = sum->input(sum->input(0) == chain.nodes.back()->output());
  chain.nodes.push_back(sum);
  return true;
}

struct Pick {
  const char* rewrite = nullptr;
  const kernels::Kernel* kernel = nullptr;  // none: oneDNN
};

// The rule. It looks at the weights' shape and the CPU's features, and at no clock.
Pick PickKernel(Editor& editor, const Dense& dense, Precision precision) {
  const DenseSpec& spec = dense.spec;
  const kernels::Kernel* exact = kernels::Select(kernels::Operation::kGemm);
  const bool is_int8_convolution = precision == Precision::kInt8 && spec.rank;
  if (exact && precision != Precision::kFp32 && (!is_int8_convolution || editor.Wants(rewrite::kInt8Conv))) {
    editor.Note(NameOf(precision));
    if (spec.groups == 1 || spec.group_inputs() >= kernels::kLeastNarrowGroup)
      return {is_int8_convolution ? rewrite::kInt8Conv : NameOf(precision),
              Select(kernels::Operation::kGemm, precision)};
  }
  if (editor.WantsOurs(rewrite::kWinograd) && !dense.is_transposed && spec.groups == 1 &&
      kernels::Winograd::Suits(spec.window, spec.group_inputs(), spec.outputs()) &&
      !NeedsDirectSums(spec.filters.weight))
    return {rewrite::kWinograd, exact};
  const char* ours = spec.rank ? rewrite::kPackedConv : rewrite::kPackedLinear;
  const char* theirs = spec.rank ? rewrite::kOneDnnConv : rewrite::kOneDnnLinear;
  const bool has_onednn = editor.Wants(theirs) && !dense.is_transposed && OneDnnLayer(spec);
  // Groups that fill only part of x86's wide vectors.
  const bool wastes_lanes = exact && exact->gemm->column_multiple > 4 && spec.groups > 1 && !spec.is_depthwise() &&
                            spec.outputs() / spec.groups < exact->gemm->column_multiple;
  if (editor.WantsOurs(ours) && !(wastes_lanes && has_onednn)) return {ours, exact};
  return has_onednn ? Pick{theirs} : Pick{};
}

Layer InStandardLayout(Layer layer) {
  return [layer = std::move(layer)](Call& call) {
    if (!layer(call)) return false;
    call.outputs[0] = call.outputs[0].contiguous();
    return true;
  };
}

}  // namespace

void MatchDenseLayers(Editor& editor) {
  for (Node* node :
       editor.Find({"aten::linear", "aten::conv1d", "aten::conv2d", "aten::convolution", "aten::_convolution",
                    "aten::_convolution_mode", "aten::conv_transpose1d", "aten::conv_transpose2d"})) {
    std::optional<Dense> dense = ReadDense(node);
    if (!dense || !editor.IsStable(node->input(1)) || !editor.IsStable(node->input(2))) continue;
    DenseSpec& spec = dense->spec;
    const bool is_pinned = spec.rank && !editor.MayChangeLayout(node);
    if (is_pinned && !editor.HasStandardLayout(node)) continue;
    const Pick pick = PickKernel(editor, *dense, editor.PrecisionOf(node));
    if (!pick.rewrite) continue;

    Chain chain{{node}, {node->input(0), nullptr}};
    if (spec.rank && pick.kernel && !dense->is_transposed) TakePadding(editor, chain, spec);
    if (spec.rank) TakeBatchNorm(editor, chain, *dense);
    const bool has_residual = !dense->is_transposed && TakeResidual(editor, chain);
    spec.activation = editor.TakeActivation(chain);
    if (!has_residual && !dense->is_transposed) spec.residual_is_last = TakeResidual(editor, chain);

    Layer layer = !pick.kernel ? OneDnnLayer(spec)
                  : dense->is_transposed
                      ? TransposedLayer(spec, *pick.kernel, dense->output_padding[0], dense->output_padding[1])
                      : PackedLayer(spec, *pick.kernel, pick.rewrite == std::string_view(rewrite::kWinograd));
    editor.Replace(chain, pick.rewrite, is_pinned ? InStandardLayout(std::move(layer)) : std::move(layer),
                   pick.kernel ? Editor::Weights::kLarge : Editor::Weights::kSmall);
  }
}

}  // namespace torchrun
