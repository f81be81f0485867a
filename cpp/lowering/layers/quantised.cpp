// The operators of a model that was saved quantised. They keep its scales and zero points.
#include <ATen/ops/_empty_affine_quantized.h>
#include <ATen/ops/full.h>

#include "kernels/rows.h"
#include "lowering/layers/dense.h"
#include "lowering/layers/layers.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

bool IsUsualQuantised(const c10::IValue& value) {
  return value.isTensor() && IsOrdinary(value.toTensor()) && value.toTensor().scalar_type() == at::kQUInt8 &&
         value.toTensor().qscheme() == at::kPerTensorAffine;
}

at::Tensor Dequantised(const kernels::Context& context, const at::Tensor& given) {
  const at::Tensor dense = given.is_non_overlapping_and_dense() ? given : given.contiguous();
  const at::Tensor floats = NewFloats(dense.sizes(), dense.strides());
  kernels::Dequantise(context, static_cast<const uint8_t*>(dense.data_ptr()), dense.numel(), dense.q_scale(),
                      dense.q_zero_point(), DataOf(floats));
  return floats;
}

// Runs a layer of floats between quantised tensors. Every quantised number is a float exactly, so nothing is lost.
Layer Requantised(Layer layer, double scale, int64_t zero_point) {
  return [=](Call& call) {
    const at::ArrayRef<c10::IValue> given = call.inputs;
    const auto is_usual = [](const c10::IValue& value) { return value.isNone() || IsUsualQuantised(value); };
    if (!std::all_of(given.begin(), given.end(), is_usual)) return false;
    c10::SmallVector<c10::IValue, 2> floats;
    for (const c10::IValue& input : given)
      floats.push_back(input.isNone() ? input : Dequantised(call.context, input.toTensor()));
    call.inputs = floats;
    call.quantised_input = &given[0].toTensor();
    const bool has_run = layer(call);
    call.inputs = given;
    if (!has_run) return false;
    at::Tensor& output = call.outputs[0];
    const at::Tensor bytes = at::_empty_affine_quantized({output.numel()}, at::dtype(at::kQUInt8), scale, zero_point);
    kernels::Quantise(call.context, DataOf(output), output.numel(), scale, zero_point,
                      static_cast<uint8_t*>(bytes.data_ptr()));
    output = bytes.as_strided(output.sizes(), output.strides());
    return true;
  };
}

std::optional<DenseSpec> ReadQuantisedDense(const Node* node, std::string_view kind) {
  const auto packed = torch::jit::toIValue(node->input(1));
  if (!packed || !packed->isObject()) return std::nullopt;
  const bool is_convolution = StartsWith(kind, "conv");
  DenseSpec spec{UnpackQuantised(*packed, is_convolution)};
  if (!is_convolution) return spec;
  spec.rank = StartsWith(kind, "conv1d") ? 3 : 4;
  spec.groups = NamedOperator("quantized::conv2d_groups")(*packed).toInt();
  const auto read = [&](const char* name) -> std::vector<int64_t> {
    return NamedOperator(name)(*packed).toIntVector();
  };
  const auto stride = read("quantized::conv2d_stride"), dilation = read("quantized::conv2d_dilation"),
             padding = read("quantized::conv2d_padding");
  const auto span = [&](int axis) {
    return kernels::Span{spec.filters.weight.size(2 + axis), stride.at(axis), dilation.at(axis), padding.at(axis),
                         padding.at(axis)};
  };
  spec.window = {span(0), span(1)};
  return spec;
}

Layer QuantisedDenseLayer(const DenseSpec& spec, bool is_static) {
  const kernels::Kernel& int8 = KernelForSaved(spec.filters, is_static ? 255 : 127);
  // Narrow groups would be mostly padding. In fp32 they give the same numbers.
  const bool is_narrow = spec.groups > 1 && spec.group_inputs() < kernels::kLeastNarrowGroup;
  return PackedLayer(spec, is_narrow ? *kernels::Select(kernels::Operation::kGemm) : int8);
}

}  // namespace

Filters UnpackQuantised(const c10::IValue& packed, bool is_convolution) {
  const torch::jit::Stack parts =
      NamedOperator(is_convolution ? "quantized::conv2d_unpack" : "quantized::linear_unpack").AllResults(packed);
  const at::Tensor& weight = parts[0].toTensor();
  Filters filters{weight.dequantize(), AsFloatWeight(parts[1])};
  if (filters.bias.defined()) filters.bias = filters.bias.contiguous();
  if (weight.scalar_type() != at::kQInt8) return filters;
  if (weight.qscheme() == at::kPerTensorAffine) {
    if (weight.q_zero_point() == 0) filters.scales = at::full({weight.size(0)}, weight.q_scale(), at::kFloat);
  } else if (weight.q_per_channel_axis() == 0 && !weight.q_per_channel_zero_points().any().item<bool>()) {
    filters.scales = weight.q_per_channel_scales().to(at::kFloat).contiguous();
  }
  return filters;
}

const kernels::Kernel& KernelForSaved(const Filters& filters, int levels) {
  const kernels::Kernel& int8 = *kernels::Select(kernels::Operation::kGemm, kernels::Precision::kInt8);
  const kernels::GemmKernel& gemm = *int8.gemm;
  const bool fits = filters.scales.defined() && gemm.highest_left - gemm.lowest_left >= levels &&
                    !(gemm.pairs_in_16_bits && Pack(filters, int8).WouldOverflow());
  return fits ? int8 : *kernels::Select(kernels::Operation::kGemm);
}

void MatchQuantisedLayers(Editor& editor) {
  if (!editor.WantsOurs(rewrite::kPackedQuantized)) return;
  for (Node* node : editor.Find({"quantized::linear_dynamic", "quantized::linear_relu_dynamic", "quantized::linear",
                                 "quantized::linear_relu", "quantized::conv1d", "quantized::conv1d_relu",
                                 "quantized::conv2d", "quantized::conv2d_relu", "quantized::add", "quantized::add_relu",
                                 "quantized::mul", "quantized::mul_relu", "quantized::hardswish"})) {
    const std::string_view kind = node->kind().toUnqualString();
    const kernels::Activation activation{Contains(kind, "relu") ? kernels::Activation::kClamp
                                                                : kernels::Activation::kNone};
    const size_t count = node->inputs().size();
    if (!editor.MayChangeLayout(node)) continue;
    if (EndsWith(kind, "dynamic")) {
      const auto seven_bits = NumberConstant(node->input(2));
      std::optional<DenseSpec> spec = seven_bits ? ReadQuantisedDense(node, kind) : std::nullopt;
      if (!spec) continue;
      Chain chain{{node}, {node->input(0), nullptr}};
      spec->activation = activation;
      spec->quantisation = {kernels::Quantisation::kWhole, *seven_bits ? 127 : 255};
      editor.Replace(chain, rewrite::kPackedQuantized, QuantisedDenseLayer(*spec, false), Editor::Weights::kLarge);
      continue;
    }
    const auto scale = NumberConstant(node->input(count - 2)), zero_point = NumberConstant(node->inputs().back());
    if (count != (kind == "hardswish" ? 3 : 4) || !scale || !zero_point || *scale <= 0 || *zero_point < 0 ||
        *zero_point > 255)
      continue;
    const auto replace = [&](std::vector<Value*> inputs, Layer layer, Editor::Weights weights) {
      editor.Replace({{node}, std::move(inputs)}, rewrite::kPackedQuantized,
                     Requantised(std::move(layer), *scale, *zero_point), weights);
    };
    if (kind == "hardswish") {
      replace({node->input(0)}, ActivationLayer({kernels::Activation::kHardSwish}), Editor::Weights::kSmall);
    } else if (IsTensor(node->input(1))) {
      replace({node->input(0), node->input(1)}, ArithmeticLayer(StartsWith(kind, "mul"), activation),
              Editor::Weights::kSmall);
    } else if (std::optional<DenseSpec> spec = ReadQuantisedDense(node, kind)) {
      spec->activation = activation;
      replace({node->input(0), nullptr}, QuantisedDenseLayer(*spec, true), Editor::Weights::kLarge);
    }
  }
}

}  // namespace torchrun
