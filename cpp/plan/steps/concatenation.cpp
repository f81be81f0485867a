#include "plan/steps/concatenation.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class ConcatenationKind final : public Ruled<ConcatenationKind> {
 public:
  const char* name() const override { return "float_cat"; }

  struct Work {
    const Object& parts;
    int axis;
    Axes sizes;
    bool is_channels_last;  // as one of the images that it joins along their channels is
  };

  std::optional<Work> Admit(Inputs inputs) const {
    if (!inputs[0].object()) return std::nullopt;
    const Object& parts = *inputs[0].object();
    const int64_t count = parts.Length().value_or(0), given_axis = inputs[1].integer();
    const std::optional<Tensor> first = count ? parts.Item(0).AsFloats() : std::nullopt;
    if (!first || given_axis < -first->rank() || given_axis >= first->rank()) return std::nullopt;
    const int rank = first->rank(), axis = given_axis + (given_axis < 0 ? rank : 0);
    Work work{parts, axis, first->sizes.With(axis, 0), false};
    for (int64_t index = 0; index < count; ++index) {
      const std::optional<Tensor> part = parts.Item(index).AsFloats();
      if (!part || part->rank() != rank || part->sizes != first->sizes.With(axis, part->sizes[axis]))
        return std::nullopt;
      work.sizes[axis] += part->sizes[axis];
      work.is_channels_last |= axis == 1 && (rank == 3 || rank == 4) && part->IsChannelsLast();
    }
    return work;
  }

  void Run(const Work& work, Call& call) const {
    call.Begin("concatenate");
    Tensor place = work.is_channels_last ? Tensor::ChannelsLast(work.sizes) : Tensor::Dense(work.sizes);
    place.data = call.NewOutput(0, place);
    for (int64_t index = 0, count = *work.parts.Length(); index < count; ++index) {
      const Tensor part = *work.parts.Item(index).AsTensor();
      place.sizes = part.sizes;
      work.is_channels_last ? CopyImage(call.context, ImageOf(part), {place.floats(), work.sizes[1]})
                            : MapTo(call.context, place, part);
      place.data = place.floats() + part.sizes[work.axis] * place.strides[work.axis];
    }
  }
};

}  // namespace

KindPtr Concatenation() { return std::make_shared<ConcatenationKind>(); }

}  // namespace torchrun::plan
