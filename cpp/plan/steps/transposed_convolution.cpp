#include "plan/steps/transposed_convolution.h"

#include <cmath>

#include "plan/views.h"

namespace torchrun::plan {
namespace {

int64_t TapsOfAPhase(const kernels::Span& span) { return kernels::DivideUp(span.taps, span.stride); }

// The layer's tap that a phase has in this place. Past its last one, the phase has a zero.
int64_t TapAt(const kernels::Span& span, int64_t phase, int64_t place) {
  return (TapsOfAPhase(span) - 1 - place) * span.stride + phase;
}

kernels::Span SpanOfPhases(const kernels::Span& span, int64_t extra) {
  const int64_t taps = TapsOfAPhase(span), beyond = std::max<int64_t>(0, span.taps + extra - span.before - span.stride);
  return {taps, 1, 1, taps - 1, kernels::DivideUp(beyond, span.stride)};
}

// Calls visit(phase, down, across, y, x) for each place in a phase's filter that holds the layer's tap (y, x).
template <typename Visit>
void ForEachTap(const kernels::Window& window, const Visit& visit) {
  const auto& [y, x] = window;
  for (int64_t tap_y = 0; tap_y < y.taps; ++tap_y) {
    for (int64_t tap_x = 0; tap_x < x.taps; ++tap_x) {
      visit(tap_y % y.stride * x.stride + tap_x % x.stride, TapsOfAPhase(y) - 1 - tap_y / y.stride,
            TapsOfAPhase(x) - 1 - tap_x / x.stride, tap_y, tap_x);
    }
  }
}

class TransposedKind final : public Ruled<TransposedKind> {
 public:
  TransposedKind(const DenseLayer& layer, std::array<int64_t, 2> extra, std::shared_ptr<const PackedWeights> weights)
      : layer_(layer),
        extra_(extra),
        phases_{SpanOfPhases(layer.window.y, extra[0]), SpanOfPhases(layer.window.x, extra[1])},
        weights_(std::move(weights)) {}

  const char* name() const override { return "transposed_convolution"; }
  void Spell(Fields& fields) override {
    const auto& [y, x] = layer_.window;
    layer_.Spell(fields);
    fields.Integer("extra_y", extra_[0], 0, y.stride - 1);
    fields.Integer("extra_x", extra_[1], 0, x.stride - 1);
    fields.Weights(weights_);
    if (!fields.is_reading()) return;
    phases_ = {SpanOfPhases(y, extra_[0]), SpanOfPhases(x, extra_[1])};
    RequireInFile(layer_.rank && y.dilation == 1 && x.dilation == 1 &&
                      AreWithin({y.stride, x.stride, layer_.outputs}) &&
                      weights_->Fit(layer_.inputs, y.stride * x.stride * layer_.outputs, phases_.taps()),
                  "a layer's weights do not fit it");
  }

  struct Work {
    Tensor input, output;  // with a batch axis
    bool is_unbatched;
  };

  std::string Takes() const override { return layer_.Takes(); }

  std::optional<Work> Admit(Inputs inputs) const {
    std::optional<Tensor> input = inputs[0].AsTensor();
    if (!input || input->type != Type::kFloat32) return std::nullopt;
    const bool is_unbatched = input->rank() == layer_.rank - 1;
    if (is_unbatched) input = input->WithBatchAxis();
    const Axes& given = input->sizes;
    if (given.size() != layer_.rank || given[1] != layer_.inputs || (given[0] && !given.Product())) return std::nullopt;
    const auto grown = [](const kernels::Span& span, int64_t count, int64_t extra) {
      return (count - 1) * span.stride - 2 * span.before + span.taps + extra;
    };
    Axes sizes = given.With(1, layer_.outputs).With(-1, grown(layer_.window.x, given[-1], extra_[1]));
    if (layer_.rank == 4) sizes[2] = grown(layer_.window.y, given[2], extra_[0]);
    if (sizes[2] < 1 || sizes[-1] < 1) return std::nullopt;
    return Work{*input, Tensor::ChannelsLast(sizes), is_unbatched};
  }

  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    call.Begin(layer_.OperationIn(weights_->kernel()->precision), weights_->kernel()->name,
               {{"inputs", work.input.count()},
                {"depth", layer_.inputs * phases_.taps()},
                {"columns", layer_.outputs},
                {"phases", layer_.window.y.stride * layer_.window.x.stride},
                {"activation", IsTranscendental(layer_.activation)}});
    Tensor output = work.output;
    output.data = call.NewOutput(0, work.is_unbatched ? output.WithoutBatchAxis() : output);
    if (output.count() == 0) return;
    const kernels::Image input = ImageOf(work.input);
    const int64_t height = phases_.y.Outputs(input.height), width = phases_.x.Outputs(input.width);
    const int64_t channels = weights_->matrix().outputs();
    const kernels::Floats all(context, input.images * height * width * channels);
    const kernels::Image result = kernels::Image::Dense(all.data(), input.images, height, width, channels);
    if (HasZeroTaps() && !IsFinite(context, work.input)) {
      ConvolveWithoutZeroTaps(context, input, result, all.data());
    } else {
      Convolve(context, input, phases_, weights_->matrix(), {all.data(), channels}, {layer_.activation});
    }
    Interleave(context, result, ImageOf(output), output.floats());
  }

 private:
  bool HasZeroTaps() const {
    const auto& [y, x] = layer_.window;
    return y.taps % y.stride || x.taps % x.stride;
  }

  static bool IsFinite(const kernels::Context& context, const Tensor& tensor) {
    kernels::Floats room;
    const auto [least, greatest] =
        context.vectors->extremes(WithoutGaps(context, tensor, room).floats(), tensor.count());
    return std::isfinite(least) && std::isfinite(greatest);
  }

  // Those would spread a NaN or an infinity. So each phase runs on its own, in fp32, with just the taps that it has.
  void ConvolveWithoutZeroTaps(const kernels::Context& context, const kernels::Image& input, const kernels::Image& all,
                               float* to) const {
    const auto& [y, x] = layer_.window;
    const kernels::Floats filters = weights_->matrix().Unpack(context), bias = weights_->matrix().UnpackBias(context);
    const kernels::Image every =
        kernels::Image::Dense(filters.data(), all.channels, phases_.y.taps, phases_.x.taps, layer_.inputs);
    for (int64_t phase = 0, first = 0; phase < y.stride * x.stride; ++phase, first += layer_.outputs) {
      const int64_t down = TapAt(y, phase / x.stride, 0) >= y.taps, across = TapAt(x, phase % x.stride, 0) >= x.taps;
      const kernels::Window window{{phases_.y.taps - down, 1, 1, phases_.y.before - down, phases_.y.after},
                                   {phases_.x.taps - across, 1, 1, phases_.x.before - across, phases_.x.after}};
      const kernels::Out output{to + first, all.channels};
      if (window.taps() == 0) {
        context.vectors->activate({&bias[first], 0}, output, all.pixels(), layer_.outputs, layer_.activation);
        continue;
      }
      kernels::Image own = every;
      own.data = every.Pixel(first, down, across);
      own.images = layer_.outputs;
      own.height = window.y.taps;
      own.width = window.x.taps;
      const kernels::Weights exact(context, *Select(kernels::Operation::kGemm)->gemm, own, &bias[first], 1);
      Convolve(context, input, window, exact, output, {layer_.activation});
    }
  }

  void Interleave(const kernels::Context& context, const kernels::Image& all, const kernels::Image& output,
                  float* to) const {
    const kernels::Span &y = layer_.window.y, &x = layer_.window.x;
    const int64_t height = output.height, width = output.width, channels = output.channels;
    const auto spread = [&](kernels::Range lines, kernels::Range pixels) {
      for (int64_t line = lines.begin; line < lines.end; ++line) {
        const int64_t row = line % height + y.before;
        for (int64_t first = pixels.begin; first < std::min(pixels.end, pixels.begin + x.stride); ++first) {
          const int64_t column = first + x.before, phase = row % y.stride * x.stride + column % x.stride;
          context.vectors->activate(
              {all.Pixel(line / height, row / y.stride, column / x.stride) + phase * channels, all.x_stride},
              {to + (line * width + first) * channels, x.stride * channels},
              kernels::DivideUp(pixels.end - first, x.stride), channels, {});
        }
      }
    };
    ForEachBlock(context, {all.images * height, 1, INT64_MAX, width}, {width},
                 output.pixels() * channels * kernels::kWorkPerNumber, spread);
  }

  DenseLayer layer_;
  std::array<int64_t, 2> extra_;
  kernels::Window phases_;
  std::shared_ptr<const PackedWeights> weights_;
};

}  // namespace

FilterSource SplitIntoPhases(FilterSource source, const kernels::Window& window) {
  return [source = std::move(source), window] {
    const Filters given = source();
    const int64_t outputs = given.weights.images, inputs = given.weights.channels;
    const int64_t filters = window.y.stride * window.x.stride * outputs;
    const int64_t height = TapsOfAPhase(window.y), width = TapsOfAPhase(window.x);
    const auto numbers = std::make_shared<std::vector<float>>(filters * (height * width * inputs + 1));
    float *const bias = numbers->data(), *const weights = bias + filters;
    for (int64_t filter = 0; given.bias && filter < filters; ++filter) bias[filter] = given.bias[filter % outputs];
    for (int64_t output = 0; output < outputs; ++output) {
      ForEachTap(window, [&](int64_t phase, int64_t down, int64_t across, int64_t y, int64_t x) {
        const float* const from = given.weights.Pixel(output, y, x);
        float* const to = weights + (((phase * outputs + output) * height + down) * width + across) * inputs;
        for (int64_t input = 0; input < inputs; ++input) to[input] = from[input * given.weights.channel_stride];
      });
    }
    return Filters{kernels::Image::Dense(weights, filters, height, width, inputs), bias, nullptr, numbers};
  };
}

KindPtr TransposedConvolution(const DenseLayer& layer, std::array<int64_t, 2> extra,
                              std::shared_ptr<const PackedWeights> phases) {
  return std::make_shared<TransposedKind>(layer, extra, std::move(phases));
}

}  // namespace torchrun::plan
