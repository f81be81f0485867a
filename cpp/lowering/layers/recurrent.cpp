// LSTMs, GRUs and plain RNNs: stacked, in both directions, projected, on packed sequences, as cells, and saved
// quantised.
#include "kernels/recurrent.h"

#include <torch/csrc/jit/api/object.h>

#include "lowering/layers/dense.h"
#include "lowering/layers/layers.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

using kernels::Cell;

struct DirectionSpec {
  Filters input, hidden, projection = {};
  kernels::Quantisation quantisation = {};
};

struct RecurrentSpec {
  Cell cell;
  bool is_single_step, is_batch_first = false;
  int64_t directions = 1;
  std::vector<DirectionSpec> parts = {};  // by layer, then by direction
};

// Its inputs are the sequence, the state, and a packed sequence's batch sizes or None.
class RecurrentLayer {
 public:
  RecurrentLayer(const RecurrentSpec& spec, const kernels::Kernel& kernel) : spec_(spec), kernel_(kernel) {
    spec_.parts.clear();
    for (const DirectionSpec& part : spec.parts) {
      parts_.push_back({spec.cell, Pack(part.input, kernel), Pack(part.hidden, kernel), {}, part.quantisation});
      if (part.projection.weight.defined()) parts_.back().projection.emplace(Pack(part.projection, kernel));
    }
  }

  bool Run(Call& call) const {
    const bool is_packed = !call.inputs[2].isNone(), is_flat = is_packed || spec_.is_single_step;
    const at::Tensor* given = call.Floats(0);
    if (!given || given->dim() != (is_flat ? 2 : 3) || given->size(-1) != parts_[0].input.inputs()) return false;
    const int64_t rows = given->numel() / given->size(-1), size = parts_[0].output_size();
    const std::vector<kernels::TimeStep> steps = StepsOf(*given, call.inputs[2]);
    if (steps.empty()) return false;
    const int64_t batch = steps[0].count, spacing = spec_.is_batch_first ? given->size(1) : 1;
    const auto state =
        spec_.cell == Cell::kLstm ? call.inputs[1].toListRef() : at::ArrayRef<c10::IValue>(call.inputs[1]);
    if (!FitsState(state, batch)) return false;

    call.Serve(spec_.cell == Cell::kLstm ? "lstm" : spec_.cell == Cell::kGru ? "gru" : "rnn", kernel_.name);
    for (const c10::IValue& part : state) call.outputs.push_back(part.toTensor().clone(at::MemoryFormat::Contiguous));
    float *hidden = DataOf(call.outputs[0]), *cells = DataOf(call.outputs.back());
    at::DimVector shape(given->sizes());
    shape.back() = spec_.directions * size;
    at::Tensor sequence = *given;
    for (size_t first = 0; first < parts_.size(); first += spec_.directions) {
      const at::Tensor output = NewFloats(shape);
      for (int64_t direction = 0; direction < spec_.directions; ++direction) {
        const size_t index = first + direction;
        if (!Recur(call.context, parts_[index],
                   {RowsOf(sequence),
                    {DataOf(output) + direction * size, shape.back()},
                    rows,
                    spacing,
                    steps,
                    direction == 1,
                    hidden + index * batch * size,
                    cells + index * batch * parts_[0].cell_size()}))
          return false;
      }
      sequence = output;
    }
    if (!spec_.is_single_step) call.outputs.insert(call.outputs.begin(), sequence);
    return true;
  }

 private:
  // Empty if the batch sizes do not describe the input.
  std::vector<kernels::TimeStep> StepsOf(const at::Tensor& input, const c10::IValue& batch_sizes) const {
    if (spec_.is_single_step) return {{0, input.size(0)}};
    std::vector<kernels::TimeStep> steps;
    if (batch_sizes.isNone()) {
      const int64_t length = input.size(spec_.is_batch_first), batch = input.size(!spec_.is_batch_first);
      for (int64_t step = 0; step < length; ++step)
        steps.push_back({spec_.is_batch_first ? step : step * batch, batch});
      return steps;
    }
    const at::Tensor sizes = batch_sizes.toTensor().contiguous();
    int64_t first = 0;
    for (const int64_t count : at::ArrayRef(sizes.data_ptr<int64_t>(), sizes.numel())) {
      if (count < 1 || count > (steps.empty() ? input.size(0) : steps.back().count)) return {};
      steps.push_back({std::exchange(first, first + count), count});
    }
    return first == input.size(0) ? steps : std::vector<kernels::TimeStep>{};
  }

  bool FitsState(at::ArrayRef<c10::IValue> state, int64_t batch) const {
    if (state.size() != (spec_.cell == Cell::kLstm ? 2 : 1)) return false;
    for (size_t i = 0; i < state.size(); ++i) {
      const int64_t shape[] = {static_cast<int64_t>(parts_.size()), batch,
                               i ? parts_[0].cell_size() : parts_[0].output_size()};
      const at::Tensor* tensor = UsualFloats(state[i]);
      if (!tensor || !tensor->sizes().equals(at::IntArrayRef(shape).slice(spec_.is_single_step))) return false;
    }
    return true;
  }

  RecurrentSpec spec_;
  const kernels::Kernel& kernel_;
  std::vector<kernels::Recurrence> parts_;
};

// Each direction has w_ih and w_hh, then b_ih and b_hh if there are biases, then w_hr if it projects.
std::optional<DirectionSpec> ReadFloatDirection(at::ArrayRef<c10::IValue> values, bool has_biases) {
  const size_t least = has_biases ? 4 : 2;
  if (values.size() != least && values.size() != least + 1) return std::nullopt;
  std::vector<at::Tensor> tensors;
  for (const c10::IValue& value : values) {
    const at::Tensor tensor = AsFloatWeight(value);
    if (!tensor.defined() && !value.isNone()) return std::nullopt;
    tensors.push_back(tensor.defined() ? tensor.contiguous() : tensor);
  }
  if (!has_biases) tensors.insert(tensors.begin() + 2, 2, at::Tensor());
  tensors.resize(5);
  return DirectionSpec{{tensors[0], tensors[2]}, {tensors[1], tensors[3]}, {tensors[4], {}}};
}

DirectionSpec QuantisedDirection(const c10::IValue& input, const c10::IValue& hidden, bool seven_bits) {
  return {UnpackQuantised(input, false),
          UnpackQuantised(hidden, false),
          {},
          {kernels::Quantisation::kWhole, seven_bits ? 127 : 255}};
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
  const auto is = [](const Filters& filters, int64_t rows, int64_t depth) {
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
    for (const Filters* filters : {&part.input, &part.hidden}) {
      kernel = &KernelForSaved(*filters, 127);
      if (kernel->precision == kernels::Precision::kFp32) return kernel;
    }
  }
  return kernel;
}

}  // namespace

void MatchRecurrentLayers(Editor& editor) {
  for (Node* node :
       editor.Find({"aten::lstm", "aten::gru", "aten::rnn_tanh", "aten::rnn_relu", "aten::lstm_cell", "aten::gru_cell",
                    "aten::rnn_tanh_cell", "aten::rnn_relu_cell", "aten::quantized_lstm", "aten::quantized_gru",
                    "quantized::quantized_lstm_cell_dynamic", "quantized::quantized_gru_cell_dynamic",
                    "quantized::quantized_rnn_tanh_cell_dynamic", "quantized::quantized_rnn_relu_cell_dynamic"})) {
    const std::string_view kind = node->kind().toUnqualString();
    const bool is_quantised = StartsWith(kind, "quantized");
    const char* name = is_quantised ? rewrite::kPackedQuantized : rewrite::kPackedRecurrent;
    if (!editor.WantsOurs(name) || !editor.MayChangeLayout(node)) continue;
    const Cell cell = Contains(kind, "lstm")   ? Cell::kLstm
                      : Contains(kind, "gru")  ? Cell::kGru
                      : Contains(kind, "tanh") ? Cell::kTanh
                                               : Cell::kRelu;
    RecurrentSpec spec{cell, Contains(kind, "cell")};
    if (!(spec.is_single_step ? ReadCell : ReadStack)(node, is_quantised, spec) || !ShapesAgree(spec)) continue;
    const kernels::Precision precision = editor.PrecisionOf(node);
    const kernels::Kernel* kernel =
        is_quantised ? KernelForSaved(spec) : kernels::Select(kernels::Operation::kGemm, precision);
    Value* batch_sizes = node->hasNamedInput("batch_sizes") ? node->namedInput("batch_sizes") : nullptr;
    editor.Replace(
        {{node}, {node->input(0), node->namedInput("hx"), batch_sizes}}, name,
        [layer = std::make_shared<RecurrentLayer>(spec, *kernel)](Call& call) { return layer->Run(call); },
        Editor::Weights::kLarge);
    if (!is_quantised && precision != kernels::Precision::kFp32) editor.Note(NameOf(precision));
  }
}

}  // namespace torchrun
