#include "plan/steps/grouped_weights.h"

#include "kernels/group_gemm.h"
#include "plan/steps/dense.h"
#include "plan/steps/embedding.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

void SpellOwnGrid(Fields& fields, std::optional<kernels::OwnGrid>& grid) {
  bool rounds = grid.has_value();
  fields.Flag("rounds", rounds);
  if (!rounds) return;
  if (!grid) grid.emplace();
  fields.Choice("rule", grid->rule, {"symmetric", "affine", "nudged"});
  fields.Flag("is_per_row", grid->is_per_row);
  fields.Real("levels", grid->levels);
  fields.Real("least_scale", grid->least_scale);
  fields.Integer("least_number", grid->low, INT8_MIN, 0);
  fields.Integer("greatest_number", grid->high, 1, UINT8_MAX);
  RequireInFile(grid->IsValid(), "a layer's grid is garbled");
}

class QuantisedLinearKind final : public Ruled<QuantisedLinearKind> {
 public:
  QuantisedLinearKind(const QuantisedLinearLayer& layer, std::shared_ptr<const PackedWeights> weights)
      : layer_(layer), weights_(std::move(weights)) {}

  const char* name() const override { return "quantised_linear"; }
  std::string Takes() const override { return DenseLayer{layer_.inputs, layer_.outputs}.Takes(); }

  void Spell(Fields& fields) override {
    fields.Integer("channels", layer_.inputs, 1, kMostItems);
    fields.Integer("filters", layer_.outputs, 1, kMostItems);
    SpellOwnGrid(fields, layer_.grid);
    fields.Activation(layer_.activation);
    fields.Flag("residual_is_last", layer_.residual_is_last);
    fields.Weights(weights_);
    if (fields.is_reading())
      RequireInFile(weights_->FitInGroups(layer_.inputs, layer_.outputs), "a layer's weights do not fit it");
  }

  struct Work {
    Tensor input, output;
    std::optional<Tensor> residual;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> input = inputs[0].AsTensor();
    if (!input || input->type != Type::kFloat32 || !input->rank() || input->sizes[-1] != layer_.inputs)
      return std::nullopt;
    Work work{*input, Tensor::Dense(input->sizes.With(-1, layer_.outputs)), {}};
    if (inputs.size() == 1) return work;
    work.residual = inputs[1].AsFloats();
    return work.residual && work.residual->sizes == work.output.sizes ? std::optional(work) : std::nullopt;
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    const kernels::Kernel& kernel = *weights_->kernel();
    const int64_t count = work.input.count();
    const char* const weights_only = kernel.precision == Precision::kInt4 ? "int4_weight_linear" : "int8_weight_linear";
    call.Begin(layer_.grid ? FactsOf(kernel.precision).linear : weights_only, kernel.name,
               {{"inputs", count},
                {"depth", layer_.inputs},
                {"columns", layer_.outputs},
                {"groups", 1},
                {"taps", 1},
                {"padded", false},
                {"parts", layer_.grid ? 1 : kernels::kPartsOfFloat},
                {"rearranged", count && work.input.strides[-1] != 1},
                {"residual", work.residual.has_value()},
                {"activation", IsTranscendental(layer_.activation)}});
    const kernels::Out output{call.NewOutput(0, work.output), layer_.outputs};
    if (count == 0) return;
    kernels::Floats input_room, residual_room;
    kernels::Epilogue epilogue{layer_.activation, {}, layer_.residual_is_last};
    if (work.residual) epilogue.residual = RowsOf(context, *work.residual, residual_room);
    Linear(context, *kernel.blocks, RowsOf(context, work.input, input_room), count / layer_.inputs, layer_.grid,
           weights_->in_groups(), output, epilogue);
  }

 private:
  QuantisedLinearLayer layer_;
  std::shared_ptr<const PackedWeights> weights_;
};

// Only the weights that a file may give it differ from a packed embedding's.
class QuantisedEmbeddingKind final : public Kind {
 public:
  QuantisedEmbeddingKind(int64_t rows, int64_t features, std::shared_ptr<const PackedWeights> table)
      : rows_(rows), features_(features), table_(std::move(table)), lookup_(Embedding(rows, features, table_)) {}

  const char* name() const override { return "quantised_embedding"; }
  std::string Takes() const override { return lookup_->Takes(); }
  bool Apply(Call& call) const override { return lookup_->Apply(call); }

  void Spell(Fields& fields) override {
    fields.Integer("filters", rows_, 1, kMostItems);
    fields.Integer("channels", features_, 1, kMostItems);
    fields.Weights(table_);
    if (!fields.is_reading()) return;
    RequireInFile(table_->FitInGroups(features_, rows_), "an embedding's table does not fit it");
    lookup_ = Embedding(rows_, features_, table_);
  }

 private:
  int64_t rows_, features_;
  std::shared_ptr<const PackedWeights> table_;
  KindPtr lookup_;
};

}  // namespace

KindPtr QuantisedLinear(const QuantisedLinearLayer& layer, std::shared_ptr<const PackedWeights> weights) {
  return std::make_shared<QuantisedLinearKind>(layer, std::move(weights));
}

KindPtr QuantisedEmbedding(int64_t rows, int64_t features, std::shared_ptr<const PackedWeights> table) {
  return std::make_shared<QuantisedEmbeddingKind>(rows, features, std::move(table));
}

}  // namespace torchrun::plan
