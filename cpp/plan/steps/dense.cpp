#include "plan/steps/dense.h"

#include <cinttypes>

#include "base/text.h"
#include "plan/steps/dense_call.h"

namespace torchrun::plan {
namespace {

class DenseKind final : public Narrowable<DenseKind> {
 public:
  DenseKind(const DenseLayer& layer, std::shared_ptr<const PackedWeights> weights)
      : layer_(layer), weights_(std::move(weights)) {}

  const char* name() const override { return "dense"; }
  void Spell(Fields& fields) override {
    layer_.Spell(fields);
    fields.Flag("residual_is_last", layer_.residual_is_last);
    fields.Flag("allows_winograd", layer_.allows_winograd);
    bool has_grid = layer_.input_grid.has_value();
    fields.Flag("takes_grid", has_grid);
    if (has_grid && !layer_.input_grid) layer_.input_grid.emplace();
    if (has_grid) SpellGrid(fields, *layer_.input_grid, "input_scale", "input_zero_point", "input_levels");
    narrowing_.Spell(fields);
    if (narrowing_.storage == Narrowing::kHalves) {
      fields.Real("gain", layer_.gain.weights);
      fields.Real("largest_bias", layer_.gain.bias);
    }
    fields.Weights(weights_);
    if (!fields.is_reading()) return;
    RequireInFile(layer_.rank ? weights_->Fit(layer_.inputs, layer_.outputs, layer_.window.taps(), layer_.groups)
                              : weights_->FitLinear(layer_.inputs, layer_.outputs),
                  "a layer's weights do not fit it");
    RequireInFile(!layer_.allows_winograd || (layer_.groups == 1 && kernels::WinogradRule::Suits(
                                                                        layer_.window, layer_.inputs, layer_.outputs)),
                  "a layer is not one for Winograd's method");
  }

  std::string Takes() const override { return layer_.Takes(); }

  std::optional<DenseWork> Admit(Inputs inputs) const {
    std::optional<Tensor> input = inputs[0].AsTensor(), residual;
    if (!input || input->type != Type::kFloat32) return std::nullopt;
    const bool is_unbatched = layer_.rank && input->rank() == layer_.rank - 1;
    if (is_unbatched) input = input->WithBatchAxis();
    const std::optional<Axes> sizes = layer_.OutputSizes(input->sizes);
    if (!sizes) return std::nullopt;
    if (inputs.size() > 1) {
      residual = inputs[1].AsFloats();
      if (!residual || residual->sizes != sizes->Last(sizes->size() - is_unbatched)) return std::nullopt;
      if (is_unbatched) residual = residual->WithBatchAxis();
    }
    return DenseWork{*input, layer_.LayoutOf(*sizes), residual, is_unbatched};
  }

  void Run(const DenseWork& work, Call& call) const { RunDense(layer_, *weights_, narrowing_, work, call); }

 private:
  DenseLayer layer_;
  std::shared_ptr<const PackedWeights> weights_;
};

}  // namespace

std::optional<Axes> DenseLayer::OutputSizes(const Axes& input) const {
  if (!rank) return input.size() && input[-1] == inputs ? std::optional(input.With(-1, outputs)) : std::nullopt;
  if (input.size() != rank || input[1] != inputs || (input[0] && !input.Product())) return std::nullopt;
  Axes sizes = input.With(1, outputs).With(-1, window.x.Outputs(input[-1]));
  if (rank == 4) sizes[2] = window.y.Outputs(input[2]);
  return sizes[2] && sizes[-1] ? std::optional(sizes) : std::nullopt;
}

std::string DenseLayer::Takes() const {
  if (!rank)
    return Format("its input to be float32, with %" PRId64 " features on the last of up to %d axes", inputs, kMostAxes);
  return Format("its input to have %" PRId64 " channels of float32, in %d or %d axes, and room for its filter", inputs,
                rank - 1, rank);
}

void DenseLayer::Spell(Fields& fields) {
  fields.Integer("channels", inputs, 1, kMostItems);
  fields.Integer("filters", outputs, 1, kMostItems);
  fields.Integer("groups", groups, 1, kMostItems);
  fields.Integer("rank", rank, 0, 4);
  fields.Window(window);
  fields.Activation(activation);
  const auto is_unused = [](const kernels::Span& span) {
    return span.taps == 1 && span.stride == 1 && span.dilation == 1 && !span.before && !span.after;
  };
  RequireInFile(rank == 4 || (is_unused(window.y) && (rank == 3 || (rank == 0 && is_unused(window.x) && groups == 1))),
                "a layer's window does not fit its rank");
}

const char* DenseLayer::OperationIn(Precision precision) const {
  return rank ? FactsOf(precision).convolution : FactsOf(precision).linear;
}

KindPtr Dense(const DenseLayer& layer, std::shared_ptr<const PackedWeights> weights) {
  return std::make_shared<DenseKind>(layer, std::move(weights));
}

}  // namespace torchrun::plan
