// The inputs of all time steps make one large GEMM. Only the hidden state's is done step by step.
#include "kernels/recurrent.h"

namespace torchrun::kernels {
namespace {

constexpr int64_t kWorkPerGate = 2 * kWorkPerNumber;

// Part of one step: some sequences, and some of each gate's units.
class Units {
 public:
  Units(const Context& context, Range rows, Range columns, int64_t size)
      : vectors_(*context.vectors), rows_(rows), columns_(columns), size_(size) {}

  Out Of(Out all, int gate = 0) const { return At(all, rows_.begin, gate * size_ + columns_.begin); }
  void Map(Activation::Kind kind, Out x, Out y) const {
    vectors_.activate(AsInput(x), y, Size(rows_), Size(columns_), {kind});
  }
  void Add(Out a, Out b, Out y) const { vectors_.add(AsInput(a), AsInput(b), y, Size(rows_), Size(columns_)); }
  void Subtract(Out a, Out b, Out y) const {
    vectors_.subtract(AsInput(a), AsInput(b), y, Size(rows_), Size(columns_));
  }
  void Multiply(Out a, Out b, Out y) const {
    vectors_.multiply(AsInput(a), AsInput(b), y, Size(rows_), Size(columns_));
  }

 private:
  const VectorKernels& vectors_;
  const Range rows_, columns_;
  const int64_t size_;
};

void UpdateLstm(const Units& u, Out gates, Out cells, Out hidden) {
  const Out input = u.Of(gates, 0), forget = u.Of(gates, 1), fresh = u.Of(gates, 2), output = u.Of(gates, 3);
  const Out cell = u.Of(cells);
  for (const Out& gate : {input, forget, output}) u.Map(Activation::kSigmoid, gate, gate);
  u.Map(Activation::kTanh, fresh, fresh);
  u.Multiply(forget, cell, cell);
  u.Multiply(input, fresh, fresh);
  u.Add(cell, fresh, cell);
  u.Map(Activation::kTanh, cell, fresh);
  u.Multiply(output, fresh, u.Of(hidden));
}

void UpdateGru(const Units& u, Out from_input, Out gates, Out hidden) {
  const Out reset = u.Of(gates, 0), keep = u.Of(gates, 1), fresh = u.Of(gates, 2), state = u.Of(hidden);
  for (int gate : {0, 1}) {
    u.Add(u.Of(gates, gate), u.Of(from_input, gate), u.Of(gates, gate));
    u.Map(Activation::kSigmoid, u.Of(gates, gate), u.Of(gates, gate));
  }
  u.Multiply(reset, fresh, fresh);
  u.Add(fresh, u.Of(from_input, 2), fresh);
  u.Map(Activation::kTanh, fresh, fresh);
  u.Subtract(state, fresh, state);
  u.Multiply(state, keep, state);
  u.Add(state, fresh, state);
}

}  // namespace

void Recur(const Context& context, const Recurrence& layer, const Sequences& s) {
  const int64_t size = layer.cell_size(), width = layer.hidden.outputs(), batch = s.steps[0].count;
  const Floats scratch(context, (s.rows + batch) * width + batch * size);
  const Out all_inputs{scratch.data(), width}, gates = At(all_inputs, s.rows, 0);
  const Out hidden{s.hidden, layer.output_size()};
  const Out unprojected = layer.projection ? Out{gates.data + batch * width, size} : hidden;
  Linear(context, s.input, s.rows, layer.input, all_inputs, {}, layer.quantisation);

  for (int64_t i = 0; i < s.length; ++i) {
    const TimeStep step = s.steps[s.backwards ? s.length - 1 - i : i];
    const Out from_input{At(all_inputs, step.first, 0).data, s.spacing * width};
    // A GRU's reset gate stands between its two products.
    const Epilogue sum{{}, layer.cell == Cell::kGru ? In{} : AsInput(from_input)};
    Linear(context, AsInput(hidden), step.count, layer.hidden, gates, sum, layer.quantisation);
    ForEachBlock(context, {step.count, 1, INT64_MAX, size}, {size, 16}, step.count * width * kWorkPerGate,
                 [&](Range rows, Range columns) {
                   const Units units(context, rows, columns, size);
                   if (layer.cell == Cell::kLstm) return UpdateLstm(units, gates, {s.cells, size}, unprojected);
                   if (layer.cell == Cell::kGru) return UpdateGru(units, from_input, gates, hidden);
                   units.Map(layer.cell == Cell::kTanh ? Activation::kTanh : Activation::kClamp, units.Of(gates),
                             units.Of(hidden));
                 });
    if (layer.projection) Linear(context, AsInput(unprojected), step.count, *layer.projection, hidden);
    const Out output{At(s.output, step.first, 0).data, s.spacing * s.output.stride};
    context.vectors->activate(AsInput(hidden), output, step.count, layer.output_size(), {});
  }
}

}  // namespace torchrun::kernels
