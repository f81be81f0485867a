#include "plan/steps/grid.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

class OnGridKind final : public Narrowable<OnGridKind> {
 public:
  explicit OnGridKind(bool feeds_convolution) : feeds_convolution_(feeds_convolution) {}

  const char* name() const override { return "round_to_grid"; }
  void Spell(Fields& fields) override {
    fields.Flag("channels_last", feeds_convolution_);
    narrowing_.Spell(fields);
    RequireInFile(narrowing_.always_rounds, "a rounding has no grid");
  }

  std::string Takes() const override { return "its input to be float32"; }

  std::optional<Tensor> Admit(Inputs inputs) const {
    const std::optional<Tensor> x = inputs[0].AsTensor();
    return x && x->type == Type::kFloat32 ? x : std::nullopt;
  }

  void Run(const Tensor& given, Call& call) const {
    const kernels::Context& context = call.context;
    call.Begin("quantise");
    const bool is_image = feeds_convolution_ && (given.rank() == 3 || given.rank() == 4);
    const Tensor layout = is_image ? Tensor::ChannelsLast(given.sizes) : given.DenseAlike();
    const int64_t count = layout.count();
    if (!count) return void(call.NewOutput(0, layout));
    Input input(call.inputs[0], given);
    Tensor x = input.Floats(context);
    kernels::Floats room;
    if (!LieAlike(x, layout)) {
      room = {context, count};
      Tensor copy = layout;
      copy.data = room.data();
      is_image ? CopyImage(context, ImageOf(x), {room.data(), x.sizes[1]}) : MapTo(context, copy, x);
      x = copy;
    }
    const auto write_bytes = [&](const kernels::Narrow& output) {
      ToBytes(context, x.floats(), count, narrowing_.grid, output);
      return true;
    };
    if (!GiveNarrow(call, narrowing_, layout, write_bytes))
      RoundToGrid(context, x.floats(), count, narrowing_.grid, call.NewOutput(0, layout));
  }

 private:
  bool feeds_convolution_;
};

}  // namespace

KindPtr OnGrid(bool feeds_convolution) { return std::make_shared<OnGridKind>(feeds_convolution); }

}  // namespace torchrun::plan
