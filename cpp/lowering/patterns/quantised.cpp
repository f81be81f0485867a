// The operators of a model that was saved quantised. They keep its scales and zero points.
#include "lowering/patterns/quantised.h"

#include <ATen/ops/full.h>

#include "lowering/patterns/named_operator.h"
#include "lowering/patterns/patterns.h"
#include "plan/steps/dense.h"
#include "plan/steps/elementwise.h"
#include "plan/steps/quantised.h"

namespace torchrun {
namespace {

kernels::Window WindowOf(const c10::IValue& packed, at::IntArrayRef sizes) {
  const auto read = [&](const char* name) -> std::vector<int64_t> { return NamedOperator(name)(packed).toIntVector(); };
  const auto stride = read("quantized::conv2d_stride"), dilation = read("quantized::conv2d_dilation"),
             padding = read("quantized::conv2d_padding");
  const auto span = [&](int axis) {
    return kernels::Span{sizes[2 + axis], stride.at(axis), dilation.at(axis), padding.at(axis), padding.at(axis)};
  };
  return {span(0), span(1)};
}

// `layer` has the activation and the quantisation.
std::optional<Match> MatchQuantisedDense(const Matcher& matcher, Node* node, plan::DenseLayer layer) {
  const auto packed = torch::jit::toIValue(node->input(1));
  if (!packed || !packed->isObject()) return std::nullopt;
  const std::string_view kind = node->kind().toUnqualString();
  const bool is_convolution = StartsWith(kind, "conv");
  const TorchFilters filters = UnpackQuantised(*packed, is_convolution);
  if (is_convolution) {
    layer.rank = StartsWith(kind, "conv1d") ? 3 : 4;
    layer.groups = NamedOperator("quantized::conv2d_groups")(*packed).toInt();
    layer.window = WindowOf(*packed, filters.weight.sizes());
  }
  layer.outputs = filters.weight.size(0);
  layer.inputs = filters.weight.size(1) * layer.groups;
  // Narrow groups would be mostly padding. In fp32 they give the same numbers.
  const bool is_narrow = layer.groups > 1 && filters.weight.size(1) < kernels::kLeastNarrowGroup;
  const int levels = layer.quantisation.kind == kernels::Quantisation::kFixed ? 255 : 127;
  const kernels::Kernel* kernel = layer.is_depthwise() ? nullptr
                                  : is_narrow          ? kernels::Select(kernels::Operation::kGemm)
                                                       : &KernelForSaved(filters, levels);
  const auto weights = matcher.store().Get(LazyQuantised(*packed, is_convolution), kernel, layer.groups);
  return Match{Chain{{node}, {node->input(0)}}, plan::Dense(layer, weights), {weights}};
}

std::optional<Match> MatchQuantised(const Matcher& matcher, Node* node) {
  const std::string_view kind = node->kind().toUnqualString();
  plan::DenseLayer layer;
  layer.activation.kind = Contains(kind, "relu") ? kernels::Activation::kClamp : kernels::Activation::kNone;
  if (EndsWith(kind, "dynamic")) {
    const auto seven_bits = NumberConstant(node->input(2));
    if (!seven_bits) return std::nullopt;
    layer.quantisation = {kernels::Quantisation::kWhole, *seven_bits ? 127 : 255};
    return MatchQuantisedDense(matcher, node, layer);
  }
  const size_t count = node->inputs().size();
  const auto scale = NumberConstant(node->input(count - 2)), zero_point = NumberConstant(node->inputs().back());
  if (count != (kind == "hardswish" ? 3 : 4) || !scale || !zero_point || *scale <= 0 || *zero_point < 0 ||
      *zero_point > 255)
    return std::nullopt;
  layer.quantisation.kind = kernels::Quantisation::kFixed;
  std::optional<Match> match;
  if (kind == "hardswish") {
    match = {{{node}, {node->input(0)}}, plan::Activation({kernels::Activation::kHardSwish})};
  } else if (IsTensor(node->input(1))) {
    match = {{{node}, {node->input(0), node->input(1)}},
             plan::Arithmetic({StartsWith(kind, "mul"), false, layer.activation})};
  } else {
    match = MatchQuantisedDense(matcher, node, layer);
  }
  if (match) match->kind = plan::BetweenQuantised(match->kind, *scale, *zero_point);
  return match;
}

}  // namespace

TorchFilters UnpackQuantised(const c10::IValue& packed, bool is_convolution) {
  const torch::jit::Stack parts =
      NamedOperator(is_convolution ? "quantized::conv2d_unpack" : "quantized::linear_unpack").AllResults(packed);
  const at::Tensor& weight = parts[0].toTensor();
  TorchFilters filters{weight.dequantize(), AsFloatWeight(parts[1])};
  if (weight.scalar_type() != at::kQInt8) return filters;
  if (weight.qscheme() == at::kPerTensorAffine) {
    if (weight.q_zero_point() == 0) filters.scales = at::full({weight.size(0)}, weight.q_scale(), at::kFloat);
  } else if (weight.q_per_channel_axis() == 0 && !weight.q_per_channel_zero_points().any().item<bool>()) {
    filters.scales = weight.q_per_channel_scales().to(at::kFloat).contiguous();
  }
  return filters;
}

LazyFilters LazyQuantised(const c10::IValue& packed, bool is_convolution) {
  // Each method has a wrapper of its own around the same C++ object.
  return {packed.toObjectRef().getSlot(0), [=] { return UnpackQuantised(packed, is_convolution); }};
}

const kernels::Kernel& KernelForSaved(const TorchFilters& filters, int levels) {
  const kernels::Kernel& int8 = *kernels::Select(kernels::Operation::kGemm, Precision::kInt8);
  const kernels::GemmKernel& gemm = *int8.gemm;
  const bool fits = filters.scales.defined() && gemm.highest_left - gemm.lowest_left >= levels &&
                    !(gemm.pairs_in_16_bits && PackForNow(filters, int8)->matrix().WouldOverflow());
  return fits ? int8 : *kernels::Select(kernels::Operation::kGemm);
}

void MatchQuantisedLayers(Matcher& matcher) {
  if (!matcher.WantsOurs(rewrite::kPackedQuantized)) return;
  for (Node* node :
       matcher.Find({"quantized::linear_dynamic", "quantized::linear_relu_dynamic", "quantized::linear",
                     "quantized::linear_relu", "quantized::conv1d", "quantized::conv1d_relu", "quantized::conv2d",
                     "quantized::conv2d_relu", "quantized::add", "quantized::add_relu", "quantized::mul",
                     "quantized::mul_relu", "quantized::hardswish"})) {
    if (!matcher.MayChangeLayout(node)) continue;
    if (const std::optional<Match> match = MatchQuantised(matcher, node))
      matcher.Add(rewrite::kPackedQuantized, *match);
  }
}

}  // namespace torchrun
