#include "plan/steps/dense.h"

#include <cinttypes>

#include "base/text.h"
#include "kernels/block_gemm.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

class DenseKind final : public Ruled<DenseKind> {
 public:
  DenseKind(const DenseLayer& layer, std::shared_ptr<const PackedWeights> weights)
      : layer_(layer), weights_(std::move(weights)) {}

  const char* name() const override { return "dense"; }
  void Spell(Fields& fields) override {
    layer_.Spell(fields);
    fields.Flag("residual_is_last", layer_.residual_is_last);
    fields.Flag("allows_winograd", layer_.allows_winograd);
    fields.Weights(weights_);
    if (!fields.is_reading()) return;
    RequireInFile(layer_.rank ? weights_->Fit(layer_.inputs, layer_.outputs, layer_.window.taps(), layer_.groups)
                              : weights_->FitLinear(layer_.inputs, layer_.outputs),
                  "a layer's weights do not fit it");
    RequireInFile(!layer_.allows_winograd || (layer_.groups == 1 && weights_->kernel()->precision == Precision::kFp32 &&
                                              kernels::Winograd::Suits(layer_.window, layer_.inputs, layer_.outputs)),
                  "a layer is not one for Winograd's method");
  }

  struct Work {
    Tensor input, output;  // with a batch axis
    std::optional<Tensor> residual;
    bool is_unbatched;
  };

  std::string Takes() const override { return layer_.Takes(); }

  std::optional<Work> Admit(Inputs inputs) const {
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
    return Work{*input, layer_.rank ? Tensor::ChannelsLast(*sizes) : Tensor::Dense(*sizes), residual, is_unbatched};
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    const Axes& sizes = work.output.sizes;
    const bool uses_winograd = layer_.allows_winograd && kernels::Winograd::PaysFor(sizes[0], sizes[2], sizes[3]);
    const kernels::Kernel* kernel = weights_->kernel();
    const int64_t count = work.input.count();
    const Sizes cost = {{"inputs", count},
                        {"depth", layer_.inputs / layer_.groups * layer_.window.taps()},
                        {"columns", layer_.outputs},
                        {"groups", layer_.groups},
                        {"taps", layer_.window.taps()},
                        {"padded", layer_.window.is_padded()},
                        {"rearranged", count && work.input.strides[layer_.rank ? 1 : -1] != 1},
                        {"residual", work.residual.has_value()},
                        {"activation", IsTranscendental(layer_.activation)}};
    kernel ? call.Begin(uses_winograd ? "packed_conv3x3" : layer_.OperationIn(kernel->precision), kernel->name, cost)
           : call.Begin("depthwise_conv", cost);
    const kernels::Out output{call.NewOutput(0, work.is_unbatched ? work.output.WithoutBatchAxis() : work.output),
                              layer_.outputs};
    if (count == 0) return;

    kernels::Floats input_room, residual_room;
    kernels::Epilogue epilogue{layer_.activation, {}, layer_.residual_is_last};
    if (work.residual) epilogue.residual = (layer_.rank ? PixelsOf : RowsOf)(context, *work.residual, residual_room);
    const kernels::Image image = layer_.rank ? ImageOf(work.input)
                                             : kernels::Image::OfRows(RowsOf(context, work.input, input_room),
                                                                      count / layer_.inputs, layer_.inputs);
    if (!kernel) return weights_->depthwise().Convolve(context, image, layer_.window, output, epilogue);
    if (kernel->blocks) {
      return Linear(context, *kernel->blocks, {image.data, image.image_stride}, image.images, weights_->blocks(),
                    output, epilogue);
    }
    if (uses_winograd)
      return weights_->Transformed(context.threads).Convolve(context, image, layer_.window, output, epilogue);
    kernels::Quantisation quantisation = layer_.quantisation;
    quantisation.scale = work.input.scale;
    quantisation.zero_point = work.input.zero_point;
    Convolve(context, image, layer_.window, weights_->matrix(), output, epilogue, quantisation);
  }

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
