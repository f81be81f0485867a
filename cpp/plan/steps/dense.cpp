#include "plan/steps/dense.h"

#include <cinttypes>

#include "base/text.h"
#include "kernels/block_gemm.h"
#include "plan/views.h"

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
    return Work{*input, LayoutOf(*sizes), residual, is_unbatched};
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    Input input(call.inputs[0], work.input);
    std::optional<Input> residual;
    if (work.residual) residual.emplace(call.inputs[1], *work.residual);
    const kernels::Kernel* const kernel = weights_->kernel();
    const kernels::GemmKernel* const own = kernel ? kernel->gemm : narrowing_.Kernel();
    const kernels::Narrow* const narrow = input.NarrowAs(LayoutOf(work.input.sizes), own);
    const WinogradMethod method = MethodFor(work.output.sizes, narrow && narrowing_.Kernel());
    Begin(work, call, method, narrow);

    const bool needs_fp32 = NeedsMoreLevels() || (layer_.input_grid && weights_->WouldOverflow());
    kernels::Floats input_room, residual_room;
    const auto image = [&](bool may_be_narrow) {
      if (!may_be_narrow || !narrow) return ImageOfFloats(context, input.Floats(context), input_room);
      const int64_t channels = layer_.inputs;
      kernels::Image given = layer_.rank
                                 ? ImageOf(LayoutOf(work.input.sizes))
                                 : kernels::Image::OfRows({nullptr, channels}, work.input.count() / channels, channels);
      given.narrow = narrow;
      return given;
    };
    const auto epilogue = [&](bool has_residual) {
      kernels::Epilogue made{layer_.activation, {}, layer_.residual_is_last};
      if (has_residual)
        made.residual = (layer_.rank ? PixelsOf : RowsOf)(context, residual->Floats(context), residual_room);
      return made;
    };
    const kernels::Quantisation quantisation = QuantisationOf(work.input);
    const auto write_narrow = [&](kernels::Narrow& output) {
      if (!kernel) {
        return weights_->depthwise().ConvolveToNarrow(context, image(true), layer_.window, layer_.gain, output,
                                                      epilogue(residual.has_value()));
      }
      const kernels::Narrow* const added = residual ? residual->NarrowAs(work.output, own) : nullptr;
      return ConvolveToNarrow(context, image(true), layer_.window, weights_->matrix(), layer_.gain, added, output,
                              epilogue(residual && !added), quantisation);
    };
    const auto write_floats = [&](float* data) {
      const kernels::Out output{data, layer_.outputs};
      const kernels::Epilogue after = epilogue(residual.has_value());
      if (!kernel) return weights_->depthwise().Convolve(context, image(false), layer_.window, output, after);
      if (kernel->blocks) {
        const kernels::Image rows = image(false);
        return Linear(context, *kernel->blocks, {rows.data, rows.image_stride}, rows.images, weights_->blocks(), output,
                      after);
      }
      if (method != WinogradMethod::kNone)
        return weights_->Transformed(context.threads, method)
            .Convolve(context, image(false), layer_.window, output, after);
      if (needs_fp32)
        return Convolve(context, image(false), layer_.window, weights_->InFp32(context.threads), output, after);
      Convolve(context, image(true), layer_.window, weights_->matrix(), output, after, quantisation);
    };
    const Tensor layout = work.is_unbatched ? work.output.WithoutBatchAxis() : work.output;
    const bool can_narrow =
        kernel ? own == narrowing_.Kernel() && method == WinogradMethod::kNone && !needs_fp32 : narrow != nullptr;
    if (!can_narrow || !GiveNarrow(call, narrowing_, layout, write_narrow))
      GiveFloats(call, narrowing_, layout, write_floats);
  }

 private:
  using WinogradMethod = kernels::WinogradMethod;

  static const kernels::Kernel& Fp32Kernel() {
    static const kernels::Kernel& kernel = *Select(kernels::Operation::kGemm);
    return kernel;
  }

  Tensor LayoutOf(const Axes& sizes) const { return layer_.rank ? Tensor::ChannelsLast(sizes) : Tensor::Dense(sizes); }

  kernels::Image ImageOfFloats(const kernels::Context& context, const Tensor& input, kernels::Floats& room) const {
    if (layer_.rank) return ImageOf(input);
    return kernels::Image::OfRows(RowsOf(context, input, room), input.count() / layer_.inputs, layer_.inputs);
  }

  // Than this CPU's int8 kernel has. The same numbers are then multiplied in fp32.
  bool NeedsMoreLevels() const {
    const kernels::Kernel* const kernel = weights_->kernel();
    return layer_.input_grid && kernel && kernel->gemm && kernel->precision == Precision::kInt8 &&
           !layer_.input_grid->SuitsKernel(*kernel->gemm);
  }

  kernels::Quantisation QuantisationOf(const Tensor& input) const {
    const std::optional<kernels::ByteGrid>& grid = layer_.input_grid;
    if (grid && weights_->kernel() && weights_->kernel()->precision == Precision::kInt8)
      return {kernels::Quantisation::kFixed, grid->levels, grid->scale, grid->zero_point};
    return {layer_.quantisation.kind, layer_.quantisation.levels, static_cast<float>(input.scale), input.zero_point};
  }

  WinogradMethod MethodFor(const Axes& output, bool is_chained) const {
    const kernels::Kernel* const kernel = weights_->kernel();
    if (!layer_.allows_winograd || kernel->only_rounds()) return WinogradMethod::kNone;
    const kernels::WinogradRule rule{layer_.inputs, layer_.outputs, output[0], output[2], output[3]};
    const kernels::Blocking& exact = *Fp32Kernel().blocking;
    if (kernel->precision == Precision::kFp32 || NeedsMoreLevels()) return rule.InFp32(exact);
    return rule.InLowerPrecision(*kernel->blocking, exact, is_chained);
  }

  void Begin(const Work& work, Call& call, WinogradMethod method, const kernels::Narrow* narrow) const {
    const int64_t count = work.input.count();
    const bool uses_winograd = method != WinogradMethod::kNone;
    const Sizes cost = {{"inputs", count},
                        {"depth", layer_.inputs / layer_.groups * layer_.window.taps()},
                        {"columns", layer_.outputs},
                        {"groups", layer_.groups},
                        {"taps", layer_.window.taps()},
                        {"padded", layer_.window.is_padded()},
                        {"rearranged", count && work.input.strides[layer_.rank ? 1 : -1] != 1},
                        {"residual", work.residual.has_value()},
                        {"activation", IsTranscendental(layer_.activation)},
                        {"may_transform", layer_.allows_winograd},
                        {"patch", uses_winograd ? SideOf(method) : 0},
                        {"input_bytes", InputBytes(call.inputs[0])}};
    const kernels::Kernel* kernel = weights_->kernel();
    if (!kernel) {
      const kernels::Epilogue epilogue{layer_.activation};
      if (!narrow || work.residual || !weights_->depthwise().MultipliesNarrow(*narrow->kernel, layer_.window, epilogue))
        return call.Begin("depthwise_conv", cost);
      const Precision precision = narrow->is_bytes() ? Precision::kInt8 : Precision::kFp16;
      return call.Begin("depthwise_conv", call.observer ? Select(kernels::Operation::kGemm, precision)->name : "",
                        cost);
    }
    if (NeedsMoreLevels() || (uses_winograd && method != WinogradMethod::kNarrowTwoByTwo)) kernel = &Fp32Kernel();
    call.Begin(uses_winograd ? "packed_conv3x3" : layer_.OperationIn(kernel->precision), kernel->name, cost);
  }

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
