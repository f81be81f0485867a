#include "plan/steps/pooling.h"

#include "plan/narrowing.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

constexpr int64_t kLongestSum = 1024;  // beyond it, libtorch's sums drift less
constexpr int64_t kWidestWindow = 1 << 20;

struct PoolingWork {
  Tensor input;
  kernels::Pooling pooling;
  bool drops_pixels = false;  // the axes of the one pixel that is left
};

// The kernel's vectors run along the channels, so one channel would leave them empty.
std::optional<Tensor> ImageToPool(const Value& given, int rank) {
  const std::optional<Tensor> image = given.AsFloats();
  return image && image->rank() == rank && image->sizes[1] > 1 ? image : std::nullopt;
}

std::optional<PoolingWork> IfShortEnough(const PoolingWork& work) {
  const auto& [y, x] = work.pooling.window;
  return work.pooling.averages && std::max(y.taps, x.taps) > kLongestSum ? std::nullopt : std::optional(work);
}

std::optional<PoolingWork> PoolEvenly(const Tensor& input, int64_t height, int64_t width) {
  const kernels::Image image = ImageOf(input);
  if (height < 1 || width < 1 || image.height % height || image.width % width) return std::nullopt;
  const int64_t down = image.height / height, across = image.width / width;
  return IfShortEnough({input, {true, {{down, down}, {across, across}}}});
}

template <typename Self>
class PoolingKind : public Narrowable<Self> {
 public:
  void Run(const PoolingWork& work, Call& call) const {
    call.Begin(work.pooling.averages ? "average_pool" : "max_pool", {{"inputs", work.input.count()},
                                                                     {"taps", work.pooling.window.taps()},
                                                                     {"input_bytes", InputBytes(call.inputs[0])}});
    kernels::Image image = ImageOf(Tensor::ChannelsLast(work.input.sizes));
    Axes sizes = work.input.sizes.With(-1, work.pooling.window.x.Outputs(image.width));
    if (sizes.size() == 4) sizes[2] = work.pooling.window.y.Outputs(image.height);
    const Tensor layout = work.drops_pixels ? Tensor::Dense(sizes.First(2)) : Tensor::ChannelsLast(sizes);
    const Narrowing& narrowing = this->narrowing_;
    Input input(call.inputs[0], work.input);
    image.narrow = input.NarrowAs(Tensor::ChannelsLast(work.input.sizes), narrowing.Kernel());
    const auto write_narrow = [&](kernels::Narrow& output) {
      if (output.is_bytes() && !work.pooling.averages && !narrowing.always_rounds) {  // no second rounding
        output.scale = image.narrow->scale;
        output.encoding = image.narrow->encoding;
      }
      return PoolToNarrow(call.context, image, work.pooling, output);
    };
    if (image.narrow && GiveNarrow(call, narrowing, layout, write_narrow)) return;
    GiveFloats(call, narrowing, layout, [&](float* output) {
      Pool(call.context, ImageOf(input.Floats(call.context)), work.pooling, {output, image.channels});
    });
  }
};

class WindowPoolingKind final : public PoolingKind<WindowPoolingKind> {
 public:
  WindowPoolingKind(int rank, bool averages) : rank_(rank), averages_(averages) {}

  const char* name() const override { return "window_pooling"; }
  void Spell(Fields& fields) override {
    fields.Integer("rank", rank_, 3, 4);
    fields.Flag("averages", averages_);
    narrowing_.Spell(fields);
  }

  std::optional<PoolingWork> Admit(Inputs inputs) const {
    enum { kInput, kTaps, kStride, kPadding, kDilation };
    constexpr size_t kCountsPadding = 5, kDivisor = 6;  // of an average
    const std::optional<Tensor> input = ImageToPool(inputs[kInput], rank_);
    if (!input || (inputs.size() > kDivisor && !inputs[kDivisor].is_none())) return std::nullopt;
    kernels::Pooling pooling{averages_, {}};
    for (int axis = rank_ == 4 ? -2 : -1; axis < 0; ++axis) {
      kernels::Span& span = axis == -1 ? pooling.window.x : pooling.window.y;
      const int64_t taps = ForAxis(inputs[kTaps], axis), padding = ForAxis(inputs[kPadding], axis),
                    size = input->sizes[axis];
      span = {taps, ForAxis(inputs[kStride], axis, taps), averages_ ? 1 : ForAxis(inputs[kDilation], axis), padding,
              padding};
      if (std::min({taps, span.stride, span.dilation}) < 1 ||
          std::max({taps, span.stride, span.dilation}) > kWidestWindow || padding < 0 || padding > taps / 2 ||
          !span.Outputs(size))
        return std::nullopt;
      // Rounding up adds a window, unless that would start in the padding.
      const bool rounds_up = inputs[averages_ ? 4 : 5].flag();
      if (rounds_up && span.Outputs(size) * span.stride < size + padding) span.after += span.stride - 1;
      if (averages_ && inputs[kCountsPadding].flag()) (axis == -1 ? pooling.counted_x : pooling.counted_y) = padding;
    }
    return IfShortEnough({*input, pooling});
  }

 private:
  // Of a list with an item for each axis, or one for all. -1 if it is neither.
  int64_t ForAxis(const Value& list, int axis, int64_t if_empty = -1) const {
    const std::optional<Axes> items = list.AsIntegers();
    if (items && items->size() == 0) return if_empty;
    return !items ? -1 : items->size() == 1 ? (*items)[0] : items->size() == rank_ - 2 ? (*items)[axis] : -1;
  }

  int rank_;
  bool averages_;
};

class AdaptivePoolingKind final : public PoolingKind<AdaptivePoolingKind> {
 public:
  explicit AdaptivePoolingKind(int rank) : rank_(rank) {}

  const char* name() const override { return "even_pooling"; }
  void Spell(Fields& fields) override {
    fields.Integer("rank", rank_, 3, 4);
    narrowing_.Spell(fields);
  }

  std::optional<PoolingWork> Admit(Inputs inputs) const {
    const std::optional<Tensor> input = ImageToPool(inputs[0], rank_);
    const std::optional<Axes> sizes = inputs[1].AsIntegers();
    if (!input || !sizes || sizes->size() != rank_ - 2) return std::nullopt;
    return PoolEvenly(*input, rank_ == 4 ? (*sizes)[0] : 1, (*sizes)[-1]);
  }

 private:
  int rank_;
};

class MeanOverPixelsKind final : public PoolingKind<MeanOverPixelsKind> {
 public:
  const char* name() const override { return "mean_over_pixels"; }
  void Spell(Fields& fields) override { narrowing_.Spell(fields); }

  std::optional<PoolingWork> Admit(Inputs inputs) const {
    std::optional<Axes> axes = inputs[1].AsIntegers();
    if (!axes || axes->size() < 1 || axes->size() > 2) return std::nullopt;
    const int rank = axes->size() + 2;
    for (int64_t& axis : *axes) axis += axis < 0 ? rank : 0;
    const auto [first, last] = std::minmax((*axes)[0], (*axes)[-1]);
    const std::optional<Tensor> input = ImageToPool(inputs[0], rank);
    std::optional<PoolingWork> work = input && first == 2 && last == rank - 1 ? PoolEvenly(*input, 1, 1) : std::nullopt;
    if (work) work->drops_pixels = !inputs[2].flag();
    return work;
  }
};

}  // namespace

KindPtr WindowPooling(int rank, bool averages) { return std::make_shared<WindowPoolingKind>(rank, averages); }
KindPtr AdaptivePooling(int rank) { return std::make_shared<AdaptivePoolingKind>(rank); }
KindPtr MeanOverPixels() { return std::make_shared<MeanOverPixelsKind>(); }

}  // namespace torchrun::plan
