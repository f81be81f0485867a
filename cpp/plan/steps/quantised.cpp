#include "plan/steps/quantised.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

Value Dequantised(const kernels::Context& context, Tensor given) {
  kernels::Array<uint8_t> room;
  if (!given.HasNoGaps()) {
    room = {context, given.count()};
    uint8_t* to = room.data();
    ForEachOffset(given, [&](int64_t offset) { *to++ = static_cast<const uint8_t*>(given.data)[offset]; });
    given.data = room.data();
    given.strides = Tensor::Dense(given.sizes).strides;
  }
  Tensor floats = given;
  floats.type = Type::kFloat32;
  kernels::Memory memory = context.allocate(floats.bytes());
  if (given.count()) {
    Dequantise(context, static_cast<const uint8_t*>(given.data), given.count(), given.scale, given.zero_point,
               static_cast<float*>(memory.get()));
  }
  return OwnTensor::Make(floats, std::move(memory));
}

class BetweenQuantisedKind final : public Kind {
 public:
  BetweenQuantisedKind(KindPtr on_floats, double scale, int zero_point)
      : on_floats_(std::move(on_floats)), scale_(scale), zero_point_(zero_point) {}

  std::string Takes() const override { return "quint8 with one scale, and otherwise " + on_floats_->Takes(); }

  bool Apply(Call& call) const override {
    static const Slots kInputs[] = {{}, {0}, {0, 1}}, kOutput = {2};
    Value floats[3];
    for (size_t index = 0; index < call.inputs.size(); ++index) {
      const std::optional<Tensor> given = call.inputs[index].AsTensor();
      if (!given || given->type != Type::kQuantised) return false;
      floats[index] = Dequantised(call.context, *given);
    }
    Call inner{
        call.step,    {floats, kInputs[call.inputs.size()]}, {floats, kOutput}, call.context, call.context.allocate,
        call.observer};
    if (!on_floats_->Apply(inner)) return false;
    call.has_begun = inner.has_begun;
    const Tensor result = *floats[2].AsTensor();
    auto* const bytes =
        call.NewOutput<uint8_t>(0, {result.sizes, result.strides, Type::kQuantised, nullptr, scale_, zero_point_});
    if (result.count()) Quantise(call.context, result.floats(), result.count(), scale_, zero_point_, bytes);
    return true;
  }

 private:
  const KindPtr on_floats_;
  const double scale_;
  const int zero_point_;
};

}  // namespace

KindPtr BetweenQuantised(KindPtr on_floats, double scale, int zero_point) {
  return std::make_shared<BetweenQuantisedKind>(std::move(on_floats), scale, zero_point);
}

}  // namespace torchrun::plan
