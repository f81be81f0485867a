// LSTMs, GRUs and plain RNNs: stacked, in both directions, projected, on packed sequences, as cells, and saved
// quantised.
#include "plan/steps/recurrent.h"

#include <torch/csrc/jit/api/object.h>

#include "lowering/patterns/patterns.h"
#include "lowering/patterns/quantised.h"

namespace torchrun {
namespace {

using kernels::Cell;

struct DirectionSpec {
  TorchFilters input, hidden, projection = {};
  kernels::Quantisation quantisation = {};
  c10::IValue saved_input = {}, saved_hidden = {};  // where they were saved quantised
};

struct RecurrentSpec {
  Cell cell;
  bool is_single_step, is_batch_first = false;
  int64_t directions = 1;
  std::vector<DirectionSpec> parts = {};  // by layer, then by direction
};

// Each direction has w_ih and w_hh, then b_ih and b_hh if there are biases, then w_hr if it projects.
std::optional<DirectionSpec> ReadFloatDirection(at::ArrayRef<c10::IValue> values, bool has_biases) {
  const size_t least = has_biases ? 4 : 2;
  if (values.size() != least && values.size() != least + 1) return std::nullopt;
  std::vector<at::Tensor> tensors;
  for (const c10::IValue& value : values) {
    const at::Tensor tensor = AsFloatWeight(value);
    if (!tensor.defined() && !value.isNone()) return std::nullopt;
    tensors.push_back(tensor);
  }
  if (!has_biases) tensors.insert(tensors.begin() + 2, 2, at::Tensor());
  tensors.resize(5);
  return DirectionSpec{{tensors[0], tensors[2]}, {tensors[1], tensors[3]}, {tensors[4], {}}};
}

DirectionSpec QuantisedDirection(const c10::IValue& input, const c10::IValue& hidden, bool seven_bits) {
  return {UnpackQuantised(input, false),
          UnpackQuantised(hidden, false),
          {},
          {kernels::Quantisation::kWhole, seven_bits ? 127 : 255},
          input,
          hidden};
}

// From libtorch's CellParamsBase, whose state is: its kind, tensors, reals, integers and packed weights.
std::optional<DirectionSpec> ReadQuantisedDirection(const c10::IValue& parameters) {
  if (!parameters.isObject()) return std::nullopt;
  const c10::IValue state = torch::jit::Object(parameters.toObject()).get_method("__getstate__")({});
  const auto fields = state.toTupleRef().elements().vec();
  if (fields[0].toStringRef() != "quantized_dynamic") return std::nullopt;
  const auto flags = fields[3].toListRef(), packed = fields[4].toListRef();
  return QuantisedDirection(packed[0], packed[1], !flags.empty() && flags[0].toInt());
}

bool ShapesAgree(const RecurrentSpec& spec) {
  const auto is = [](const TorchFilters& filters, int64_t rows, int64_t depth) {
    return filters.weight.defined() && filters.weight.sizes().equals({rows, depth}) &&
           (!filters.bias.defined() || filters.bias.sizes().equals({rows}));
  };
  const DirectionSpec& first = spec.parts[0];
  for (const at::Tensor* weight : {&first.input.weight, &first.hidden.weight}) {
    if (!weight->defined() || weight->dim() != 2) return false;
  }
  const int64_t size = first.hidden.weight.size(0) / GatesOf(spec.cell), outputs = first.hidden.weight.size(1);
  for (size_t i = 0; i < spec.parts.size(); ++i) {
    const DirectionSpec& part = spec.parts[i];
    const int64_t inputs =
        i < static_cast<size_t>(spec.directions) ? first.input.weight.size(1) : spec.directions * outputs;
    if (!is(part.input, size * GatesOf(spec.cell), inputs) || !is(part.hidden, size * GatesOf(spec.cell), outputs) ||
        !(part.projection.weight.defined() ? spec.cell == Cell::kLstm && is(part.projection, outputs, size)
                                           : outputs == size))
      return false;
  }
  return true;
}

bool ReadCell(const Node* node, bool is_quantised, RecurrentSpec& spec) {
  std::vector<c10::IValue> values;
  for (const Value* input : node->inputs().slice(2)) {
    const auto constant = torch::jit::toIValue(input);
    if (!constant) return false;
    values.push_back(*constant);
  }
  const auto part = is_quantised ? QuantisedDirection(values[0], values[1], false) : ReadFloatDirection(values, true);
  if (part) spec.parts.push_back(*part);
  return part.has_value();
}

bool ReadStack(const Node* node, bool is_quantised, RecurrentSpec& spec) {
  const auto flag = [&](const char* name) {
    return node->hasNamedInput(name) ? NumberConstant(node->namedInput(name)) : 0;
  };
  const auto layers = flag("num_layers"), has_biases = flag("has_biases"), both = flag("bidirectional"),
             batch_first = flag("batch_first");
  const auto values = ListConstant(node->namedInput("params"));
  if (!layers || *layers < 1 || !has_biases || !both || !batch_first || !values ||
      !(flag("train") == 0 || flag("dropout") == 0))
    return false;
  spec.is_batch_first = *batch_first;
  spec.directions = *both ? 2 : 1;
  const size_t count = *layers * spec.directions, each = values->size() / count;
  if (each == 0 || each * count != values->size() || (is_quantised && each != 1)) return false;
  for (size_t i = 0; i < count; ++i) {
    const auto part = is_quantised ? ReadQuantisedDirection((*values)[i])
                                   : ReadFloatDirection(at::ArrayRef(*values).slice(i * each, each), *has_biases);
    if (!part) return false;
    spec.parts.push_back(*part);
  }
  return true;
}

const kernels::Kernel* KernelForSaved(const RecurrentSpec& spec) {
  const kernels::Kernel* kernel = nullptr;
  for (const DirectionSpec& part : spec.parts) {
    for (const TorchFilters* filters : {&part.input, &part.hidden}) {
      kernel = &KernelForSaved(*filters, 127);
      if (kernel->precision == Precision::kFp32) return kernel;
    }
  }
  return kernel;
}

Match MatchOf(const Matcher& matcher, Node* node, const RecurrentSpec& spec, const kernels::Kernel& kernel) {
  Value* batch_sizes = node->hasNamedInput("batch_sizes") ? node->namedInput("batch_sizes") : nullptr;
  Match match{{{node}, {node->input(0), node->namedInput("hx"), batch_sizes}}, nullptr};
  const auto packed = [&](const TorchFilters& filters, const c10::IValue& saved) {
    const LazyFilters lazy =
        saved.isNone() ? LazyFilters(Weight{{filters.weight}}, filters.bias) : LazyQuantised(saved, false);
    return match.weights.emplace_back(matcher.store().Get(lazy, &kernel));
  };
  const DirectionSpec& first = spec.parts[0];
  plan::RecurrentLayer layer{spec.cell, spec.is_single_step, spec.is_batch_first, spec.directions};
  layer.inputs = first.input.weight.size(1);
  layer.cell_size = first.hidden.weight.size(0) / GatesOf(spec.cell);
  layer.output_size = first.hidden.weight.size(1);
  for (const DirectionSpec& part : spec.parts) {
    layer.parts.push_back({packed(part.input, part.saved_input), packed(part.hidden, part.saved_hidden),
                           part.projection.weight.defined() ? packed(part.projection, {}) : nullptr,
                           part.quantisation});
  }
  match.kind = plan::Recurrent(std::move(layer));
  return match;
}

}  // namespace

void MatchRecurrentLayers(Matcher& matcher) {
  for (Node* node :
       matcher.Find({"aten::lstm", "aten::gru", "aten::rnn_tanh", "aten::rnn_relu", "aten::lstm_cell", "aten::gru_cell",
                     "aten::rnn_tanh_cell", "aten::rnn_relu_cell", "aten::quantized_lstm", "aten::quantized_gru",
                     "quantized::quantized_lstm_cell_dynamic", "quantized::quantized_gru_cell_dynamic",
                     "quantized::quantized_rnn_tanh_cell_dynamic", "quantized::quantized_rnn_relu_cell_dynamic"})) {
    const std::string_view kind = node->kind().toUnqualString();
    const bool is_quantised = StartsWith(kind, "quantized");
    const char* name = is_quantised ? rewrite::kPackedQuantized : rewrite::kPackedRecurrent;
    if (!matcher.WantsOurs(name) || !matcher.MayChangeLayout(node)) continue;
    const Cell cell = Contains(kind, "lstm")   ? Cell::kLstm
                      : Contains(kind, "gru")  ? Cell::kGru
                      : Contains(kind, "tanh") ? Cell::kTanh
                                               : Cell::kRelu;
    RecurrentSpec spec{cell, Contains(kind, "cell")};
    if (!(spec.is_single_step ? ReadCell : ReadStack)(node, is_quantised, spec) || !ShapesAgree(spec)) continue;
    const Precision precision = matcher.PrecisionOf(node);
    const kernels::Kernel* kernel = is_quantised
                                        ? KernelForSaved(spec)
                                        : kernels::Select(kernels::Operation::kGemm, FactsOf(precision).without_blocks);
    matcher.Add(name, MatchOf(matcher, node, spec, *kernel));
    if (!is_quantised && precision != Precision::kFp32) matcher.Note(NameOf(precision));
  }
}

}  // namespace torchrun
