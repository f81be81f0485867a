#include "plan/steps/recurrent.h"

#include <cinttypes>

#include "base/text.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

using kernels::Cell;

class RecurrentKind final : public Ruled<RecurrentKind> {
 public:
  explicit RecurrentKind(RecurrentLayer layer) : layer_(std::move(layer)) {}

  const char* name() const override { return "recurrent"; }
  void Spell(Fields& fields) override {
    constexpr int64_t kMostLayers = 1024;
    RecurrentLayer& layer = layer_;
    int64_t layers = layer.parts.size() / layer.directions;
    bool projects = layers && layer.parts[0].projection;
    fields.Choice("cell", layer.cell, {"lstm", "gru", "tanh", "relu"});
    fields.Flag("is_single_step", layer.is_single_step);
    fields.Flag("is_batch_first", layer.is_batch_first);
    fields.Flag("projects", projects);
    fields.Integer("directions", layer.directions, 1, layer.is_single_step ? 1 : 2);
    fields.Integer("layers", layers, 1, layer.is_single_step ? 1 : kMostLayers);
    fields.Integer("features", layer.inputs, 1, kMostItems);
    fields.Integer("cell_size", layer.cell_size, 1, kMostItems);
    fields.Integer("output_size", layer.output_size, 1, kMostItems);
    layer.parts.resize(layers * layer.directions);
    for (size_t number = 0; number < layer.parts.size(); ++number) {
      fields.Weights(layer.parts[number].input);
      fields.Weights(layer.parts[number].hidden);
      if (projects) fields.Weights(layer.parts[number].projection);
      RequireInFile(!fields.is_reading() || WeightsFit(number), "a layer's weights do not fit it");
    }
  }

  struct Work {
    Tensor sequence;
    std::optional<Tensor> batch_sizes = {};
    int64_t length = 1, batch = 0;
    Tensor state[2] = {};  // only an LSTM has the second, its cells
  };

  std::string Takes() const override {
    return Format("its input to be float32 with %" PRId64 " features, and its state to have %" PRId64
                  " for each of its sequences",
                  layer_.inputs, layer_.output_size);
  }

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> given = inputs[0].AsTensor();
    const bool is_packed = !inputs[2].is_none();
    if (layer_.is_single_step ? is_packed || layer_.is_batch_first : is_packed && layer_.is_batch_first)
      return std::nullopt;
    if (!given || given->type != Type::kFloat32 || given->rank() != (is_packed || layer_.is_single_step ? 2 : 3) ||
        given->sizes[-1] != layer_.inputs)
      return std::nullopt;
    Work work{*given};
    work.batch = given->sizes[given->rank() == 3 && !layer_.is_batch_first];
    if (given->rank() == 3) work.length = given->sizes[layer_.is_batch_first];
    if ((is_packed && !ReadBatchSizes(inputs[2], work)) || work.length == 0 || !ReadState(inputs[1], work))
      return std::nullopt;
    return work;
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    call.Begin(layer_.cell == Cell::kLstm  ? "lstm"
               : layer_.cell == Cell::kGru ? "gru"
                                           : "rnn",
               layer_.parts[0].input->kernel()->name,
               {{"length", work.length},
                {"batch", work.batch},
                {"features", layer_.inputs},
                {"units", layer_.cell_size},
                {"directions", layer_.directions},
                {"layers", layer_.parts.size() / layer_.directions}});
    const int64_t size = layer_.output_size, width = layer_.directions * size;
    const int64_t rows = work.sequence.count() / layer_.inputs;
    float* const result =
        layer_.is_single_step ? nullptr : call.NewOutput(0, Tensor::Dense(work.sequence.sizes.With(-1, width)));
    float* state[2] = {};
    for (int i = 0; i < state_count(); ++i) {
      Tensor next = Tensor::Dense(work.state[i].sizes);
      next.data = state[i] = call.NewOutput(i + !layer_.is_single_step, next);
      if (rows) MapTo(context, next, work.state[i]);
    }
    if (rows == 0) return;

    const kernels::Array<kernels::TimeStep> steps = StepsOf(context, work);
    kernels::Floats input_room;
    kernels::In input = RowsOf(context, work.sequence, input_room);
    for (size_t first = 0; first < layer_.parts.size(); first += layer_.directions) {
      kernels::Floats output_room;
      if (!result || first + layer_.directions < layer_.parts.size()) output_room = {context, rows * width};
      float* const output = output_room.data() ? output_room.data() : result;
      for (int64_t direction = 0; direction < layer_.directions; ++direction) {
        const RecurrentLayer::Direction& part = layer_.parts[first + direction];
        const int64_t row = (first + direction) * work.batch;
        Recur(context,
              {layer_.cell, part.input->matrix(), part.hidden->matrix(),
               part.projection ? &part.projection->matrix() : nullptr, part.quantisation},
              {input,
               {output + direction * size, width},
               rows,
               layer_.is_batch_first ? work.length : 1,
               steps.data(),
               work.length,
               direction == 1,
               state[0] + row * size,
               state[1] ? state[1] + row * layer_.cell_size : nullptr});
      }
      input_room = std::move(output_room);
      input = {output, width};
    }
  }

 private:
  int state_count() const { return layer_.cell == Cell::kLstm ? 2 : 1; }

  bool WeightsFit(int64_t number) const {
    const RecurrentLayer::Direction& part = layer_.parts[number];
    const int64_t gates = GatesOf(layer_.cell) * layer_.cell_size, size = layer_.output_size;
    return part.input->Fit(number < layer_.directions ? layer_.inputs : layer_.directions * size, gates) &&
           part.hidden->Fit(size, gates) &&
           (part.projection ? layer_.cell == Cell::kLstm && part.projection->Fit(layer_.cell_size, size)
                            : size == layer_.cell_size);
  }

  static int64_t BatchSizeAt(const Tensor& sizes, int64_t step) {
    return static_cast<const int64_t*>(sizes.data)[step * sizes.strides[0]];
  }

  // They are part of a packed sequence's shape, and must describe its rows.
  static bool ReadBatchSizes(const Value& given, Work& work) {
    const std::optional<Tensor> sizes = given.AsTensor();
    if (!sizes || sizes->type != Type::kInt64 || sizes->rank() != 1 || sizes->count() == 0) return false;
    int64_t rows = 0, most = work.sequence.sizes[0];
    for (int64_t step = 0; step < sizes->count(); ++step, rows += most) {
      const int64_t count = BatchSizeAt(*sizes, step);
      if (count < 1 || count > std::exchange(most, count)) return false;
    }
    work.batch_sizes = sizes;
    work.length = sizes->count();
    work.batch = BatchSizeAt(*sizes, 0);
    return rows == work.sequence.sizes[0];
  }

  bool ReadState(const Value& given, Work& work) const {
    const bool is_list = layer_.cell == Cell::kLstm;
    if (is_list && (!given.object() || given.object()->Length() != 2)) return false;
    for (int i = 0; i < state_count(); ++i) {
      const Axes sizes{static_cast<int64_t>(layer_.parts.size()), work.batch,
                       i ? layer_.cell_size : layer_.output_size};
      const std::optional<Tensor> tensor = is_list ? given.object()->Item(i).AsTensor() : given.AsTensor();
      if (!tensor || tensor->type != Type::kFloat32 || tensor->sizes != sizes.Last(3 - layer_.is_single_step))
        return false;
      work.state[i] = *tensor;
    }
    return true;
  }

  kernels::Array<kernels::TimeStep> StepsOf(const kernels::Context& context, const Work& work) const {
    kernels::Array<kernels::TimeStep> steps(context, work.length);
    for (int64_t step = 0, first = 0; step < work.length;
         first += layer_.is_batch_first ? 1 : steps[step].count, ++step)
      steps[step] = {first, work.batch_sizes ? BatchSizeAt(*work.batch_sizes, step) : work.batch};
    return steps;
  }

  RecurrentLayer layer_;
};

}  // namespace

KindPtr Recurrent(RecurrentLayer layer) { return std::make_shared<RecurrentKind>(std::move(layer)); }

}  // namespace torchrun::plan
