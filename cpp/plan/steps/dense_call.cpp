#include "plan/steps/dense_call.h"

#include "kernels/block_gemm.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

using kernels::WinogradMethod;

const kernels::Kernel& Fp32Kernel() {
  static const kernels::Kernel& kernel = *Select(kernels::Operation::kGemm);
  return kernel;
}

class DenseCall {
 public:
  DenseCall(const DenseLayer& layer, const PackedWeights& weights, const Narrowing& narrowing, const DenseWork& work,
            Call& call)
      : layer_(layer),
        weights_(weights),
        narrowing_(narrowing),
        work_(work),
        call_(call),
        kernel_(weights.kernel()),
        input_(call.inputs[0], work.input),
        narrow_input_(input_.NarrowAs(layer.LayoutOf(work.input.sizes), kernel_ ? kernel_->gemm : narrowing.Kernel())),
        method_(ChooseMethod()) {
    if (work.residual) residual_.emplace(call.inputs[1], *work.residual);
  }

  void Run() {
    Begin();
    const Tensor layout = work_.is_unbatched ? work_.output.WithoutBatchAxis() : work_.output;
    const bool may_be_narrow =
        kernel_ ? kernel_->gemm == narrowing_.Kernel() && method_ == WinogradMethod::kNone && !NeedsFp32()
                : narrow_input_ != nullptr;
    if (may_be_narrow && GiveNarrow(call_, narrowing_, layout, [&](kernels::Narrow& to) { return WriteNarrow(to); }))
      return;
    GiveFloats(call_, narrowing_, layout, [&](float* to) { WriteFloats({to, layer_.outputs}); });
  }

 private:
  bool MultipliesGrid() const {
    return layer_.input_grid && kernel_ && kernel_->gemm && kernel_->precision == Precision::kInt8;
  }
  bool HasTooFewLevels() const { return MultipliesGrid() && !layer_.input_grid->SuitsKernel(*kernel_->gemm); }
  // For a quantised model's own numbers, where this CPU's int8 kernel cannot take them. It reads the packed weights.
  bool NeedsFp32() const { return HasTooFewLevels() || (MultipliesGrid() && weights_.WouldOverflow()); }

  WinogradMethod ChooseMethod() const {
    if (!layer_.allows_winograd) return WinogradMethod::kNone;
    const Axes& sizes = work_.output.sizes;
    const kernels::WinogradRule rule{layer_.inputs, layer_.outputs, sizes[0], sizes[2], sizes[3]};
    return rule.MethodFor(HasTooFewLevels() ? Fp32Kernel() : *kernel_, Fp32Kernel(),
                          narrow_input_ && narrowing_.Kernel());
  }

  void Begin() const {
    const int64_t count = work_.input.count();
    const bool uses_winograd = method_ != WinogradMethod::kNone;
    const Sizes cost = {{"inputs", count},
                        {"depth", layer_.inputs / layer_.groups * layer_.window.taps()},
                        {"columns", layer_.outputs},
                        {"groups", layer_.groups},
                        {"taps", layer_.window.taps()},
                        {"padded", layer_.window.is_padded()},
                        {"rearranged", count && work_.input.strides[layer_.rank ? 1 : -1] != 1},
                        {"residual", residual_.has_value()},
                        {"activation", IsTranscendental(layer_.activation)},
                        {"may_transform", layer_.allows_winograd},
                        {"patch", uses_winograd ? SideOf(method_) : 0},
                        {"input_bytes", InputBytes(call_.inputs[0])}};
    if (kernel_) {
      const bool is_in_fp32 = HasTooFewLevels() || (uses_winograd && method_ != WinogradMethod::kNarrowTwoByTwo);
      const kernels::Kernel& kernel = is_in_fp32 ? Fp32Kernel() : *kernel_;
      return call_.Begin(uses_winograd ? "packed_conv3x3" : layer_.OperationIn(kernel.precision), kernel.name, cost);
    }
    if (!call_.observer || !narrow_input_ || residual_ ||
        !weights_.depthwise().MultipliesNarrow({narrow_input_->kernel, nullptr}, layer_.window, {layer_.activation}))
      return call_.Begin("depthwise_conv", cost);
    const Precision precision = narrow_input_->is_bytes() ? Precision::kInt8 : Precision::kFp16;
    call_.Begin("depthwise_conv", Select(kernels::Operation::kGemm, precision)->name, cost);
  }

  bool WriteNarrow(kernels::Narrow& output) {
    const kernels::Context& context = call_.context;
    if (!kernel_)
      return weights_.depthwise().ConvolveToNarrow(context, InputAsGiven(), layer_.window, layer_.gain, output,
                                                   Epilogue());
    const kernels::Narrow* const residual = residual_ ? residual_->NarrowAs(work_.output, output.kernel) : nullptr;
    return ConvolveToNarrow(context, InputAsGiven(), layer_.window, weights_.matrix(), layer_.gain, residual, output,
                            residual ? kernels::Epilogue{layer_.activation, {}, layer_.residual_is_last} : Epilogue(),
                            Quantisation());
  }

  void WriteFloats(kernels::Out output) {
    const kernels::Context& context = call_.context;
    const kernels::Window& window = layer_.window;
    if (!kernel_) return weights_.depthwise().Convolve(context, InputAsFloats(), window, output, Epilogue());
    if (kernel_->blocks) {
      const kernels::Image rows = InputAsFloats();
      return Linear(context, *kernel_->blocks, {rows.data, rows.image_stride}, rows.images, weights_.blocks(), output,
                    Epilogue());
    }
    if (method_ != WinogradMethod::kNone)
      return weights_.Transformed(context.threads, method_)
          .Convolve(context, InputAsFloats(), window, output, Epilogue());
    if (NeedsFp32())
      return Convolve(context, InputAsFloats(), window, weights_.InFp32(context.threads), output, Epilogue());
    Convolve(context, InputAsGiven(), window, weights_.matrix(), output, Epilogue(), Quantisation());
  }

  kernels::Image OfRows(kernels::In rows) const {
    return kernels::Image::OfRows(rows, work_.input.count() / layer_.inputs, layer_.inputs);
  }

  kernels::Image InputAsFloats() {
    const Tensor& floats = input_.Floats(call_.context);
    return layer_.rank ? ImageOf(floats) : OfRows(RowsOf(call_.context, floats, input_room_));
  }

  kernels::Image InputAsGiven() {
    if (!narrow_input_) return InputAsFloats();
    kernels::Image image = layer_.rank ? ImageOf(layer_.LayoutOf(work_.input.sizes)) : OfRows({nullptr, layer_.inputs});
    image.narrow = narrow_input_;
    return image;
  }

  kernels::Epilogue Epilogue() {
    kernels::Epilogue epilogue{layer_.activation, {}, layer_.residual_is_last};
    if (residual_)
      epilogue.residual =
          (layer_.rank ? PixelsOf : RowsOf)(call_.context, residual_->Floats(call_.context), residual_room_);
    return epilogue;
  }

  kernels::Quantisation Quantisation() const {
    const std::optional<kernels::ByteGrid>& grid = layer_.input_grid;
    if (MultipliesGrid()) return {kernels::Quantisation::kFixed, grid->levels, grid->scale, grid->zero_point};
    return {layer_.quantisation.kind, layer_.quantisation.levels, static_cast<float>(work_.input.scale),
            work_.input.zero_point};
  }

  const DenseLayer& layer_;
  const PackedWeights& weights_;
  const Narrowing& narrowing_;
  const DenseWork& work_;
  Call& call_;
  const kernels::Kernel* const kernel_;  // null for a depthwise convolution
  Input input_;
  std::optional<Input> residual_;
  const kernels::Narrow* const narrow_input_;
  const WinogradMethod method_;
  kernels::Floats input_room_, residual_room_;
};

}  // namespace

void RunDense(const DenseLayer& layer, const PackedWeights& weights, const Narrowing& narrowing, const DenseWork& work,
              Call& call) {
  DenseCall(layer, weights, narrowing, work, call).Run();
}

}  // namespace torchrun::plan
