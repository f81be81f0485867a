#include "plan/steps/upsampling.h"

#include <cmath>

#include "kernels/interpolation.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

constexpr double kMostRepeats = 64;

// libtorch finds each pixel's source by a product of floats, which for some factors, such as 41, falls just short.
bool RepeatsEvenly(int64_t size, int64_t repeats) {
  const float step = 1.f / repeats;
  const auto source = [&](int64_t pixel) { return std::min<int64_t>(static_cast<float>(pixel) * step, size - 1); };
  for (int64_t pixel = 0; repeats > 2 && pixel < size; ++pixel) {
    if (source(pixel * repeats) != pixel || source((pixel + 1) * repeats - 1) != pixel) return false;
  }
  return true;
}

class NearestUpsamplingKind final : public Ruled<NearestUpsamplingKind> {
 public:
  explicit NearestUpsamplingKind(int rank) : rank_(rank) {}

  const char* name() const override { return "repeat_pixels"; }
  void Spell(Fields& fields) override { fields.Integer("rank", rank_, 3, 4); }

  struct Work {
    Tensor input;
    Axes sizes;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> input = inputs[0].AsFloats();
    const bool has_sizes = !inputs[1].is_none();
    // The copy's vectors run along the channels, so one channel would leave them empty.
    if (!input || input->rank() != rank_ || input->sizes[1] == 1 || has_sizes != inputs[2].is_none())
      return std::nullopt;
    const Object* const given = inputs[has_sizes ? 1 : 2].object();
    if (!given || given->Length() != rank_ - 2) return std::nullopt;
    Axes sizes = input->sizes;
    for (int axis = 2; axis < rank_; ++axis) {
      const double factor = given->Item(axis - 2).AsNumber().value() / (has_sizes ? sizes[axis] : 1);
      if (!(factor >= 1 && factor <= kMostRepeats) || factor != std::floor(factor) ||
          !RepeatsEvenly(sizes[axis], factor))
        return std::nullopt;
      sizes[axis] *= static_cast<int64_t>(factor);
    }
    return Work{*input, sizes};
  }

  void Run(const Work& work, Call& call) const {
    call.Begin("upsample");
    float* const output = call.NewOutput(0, Tensor::ChannelsLast(work.sizes));
    kernels::Floats room;
    const kernels::Image image = WithAdjacentChannels(call.context, ImageOf(work.input), room);
    RepeatPixels(call.context, image, rank_ == 4 ? work.sizes[2] / image.height : 1, work.sizes[-1] / image.width,
                 output);
  }

 private:
  int rank_;
};

class BilinearKind final : public Ruled<BilinearKind> {
 public:
  const char* name() const override { return "blend_pixels"; }

  struct Work {
    Tensor input;
    kernels::Resizing<float> down, across;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    enum { kInput, kSizes, kAligns, kFactors };
    const std::optional<Tensor> input = inputs[kInput].AsFloats();
    const bool has_sizes = !inputs[kSizes].is_none();
    if (!input || input->rank() != 4 || input->sizes[1] < kLeastChannels || has_sizes != inputs[kFactors].is_none())
      return std::nullopt;
    const Object* const given = inputs[has_sizes ? kSizes : kFactors].object();
    if (!given || given->Length() != 2) return std::nullopt;
    std::optional<kernels::Resizing<float>> axes[2];
    for (int axis : {0, 1}) {
      const int64_t size = input->sizes[2 + axis];
      const double number = given->Item(axis).AsNumber().value(), outputs = has_sizes ? number : size * number;
      // With any other factor, PyTorch's own kernels disagree.
      if (!(outputs >= 1 && outputs <= kLongestSide) || outputs != std::floor(outputs)) return std::nullopt;
      axes[axis].emplace(size, outputs, has_sizes ? 0 : number, inputs[kAligns].flag());
    }
    return Work{*input, *axes[0], *axes[1]};
  }

  void Run(const Work& work, Call& call) const {
    call.Begin("interpolate");
    const Axes sizes = work.input.sizes.With(2, work.down.outputs).With(3, work.across.outputs);
    InterpolateBilinearly(call.context, ImageOf(work.input), work.down, work.across,
                          call.NewOutput(0, Tensor::ChannelsLast(sizes)));
  }

 private:
  static constexpr int64_t kLeastChannels = 16;  // the kernel's vectors run along them
  static constexpr double kLongestSide = 1 << 20;
};

}  // namespace

KindPtr BilinearResizing() { return std::make_shared<BilinearKind>(); }
KindPtr NearestUpsampling(int rank) { return std::make_shared<NearestUpsamplingKind>(rank); }

}  // namespace torchrun::plan
