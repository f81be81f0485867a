#include "plan/steps/elementwise.h"

#include "plan/narrowing.h"
#include "plan/views.h"

namespace torchrun::plan {
namespace {

class ActivationKind final : public Narrowable<ActivationKind> {
 public:
  explicit ActivationKind(const kernels::Activation& activation) : activation_(activation) {}

  const char* name() const override { return "activation"; }
  void Spell(Fields& fields) override {
    fields.Activation(activation_);
    narrowing_.Spell(fields);
  }

  std::optional<Tensor> Admit(Inputs inputs) const { return inputs[0].AsFloats(); }

  void Run(const Tensor& x, Call& call) const {
    call.Begin("activation",
               {{"activation", IsTranscendental(activation_)}, {"input_bytes", InputBytes(call.inputs[0])}});
    Input input(call.inputs[0], x);
    Tensor output = x.DenseAlike();
    const kernels::Narrow* const narrow = input.NarrowAs(output, narrowing_.Kernel());
    const auto map = [&](kernels::Narrow& to) {
      return MapNarrow(call.context, *narrow, nullptr, x.count(), activation_, to);
    };
    if (narrow && GiveNarrow(call, narrowing_, output, map)) return;
    GiveFloats(call, narrowing_, output, [&](float* data) {
      output.data = data;
      MapTo(call.context, output, input.Floats(call.context), nullptr, nullptr, activation_);
    });
  }

 private:
  kernels::Activation activation_;
};

class ArithmeticKind final : public Narrowable<ArithmeticKind> {
 public:
  explicit ArithmeticKind(const Combination& combination) : combination_(combination) {}

  const char* name() const override { return "arithmetic"; }
  void Spell(Fields& fields) override {
    fields.Flag("multiplies", combination_.multiplies);
    fields.Flag("keeps_sizes", combination_.keeps_sizes);
    fields.Activation(combination_.activation);
    narrowing_.Spell(fields);
  }

  struct Work {
    Tensor operands[2];
    Axes sizes;
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> first = inputs[0].AsFloats(), second = inputs[1].AsFloats();
    if (!first || !second) return std::nullopt;
    if (BroadcastsTo(second->sizes, first->sizes)) return Work{{*first, *second}, first->sizes};
    Axes sizes = first->rank() > second->rank() ? first->sizes : second->sizes;
    for (int axis = -std::min(first->rank(), second->rank()); axis < 0; ++axis)
      sizes[axis] = std::max(first->sizes[axis], second->sizes[axis]);
    if (combination_.keeps_sizes || !BroadcastsTo(first->sizes, sizes) || !BroadcastsTo(second->sizes, sizes))
      return std::nullopt;
    return Work{{*first, *second}, sizes};
  }

  // The output is laid out as the first operand that has its sizes.
  void Run(const Work& work, Call& call) const {
    const kernels::Context& context = call.context;
    const bool multiplies = combination_.multiplies;
    const int larger = work.operands[0].sizes != work.sizes && work.operands[1].sizes == work.sizes;
    call.Begin(multiplies ? "multiply" : "add", {{"activation", IsTranscendental(combination_.activation)},
                                                 {"input_bytes", InputBytes(call.inputs[larger])}});
    Input one(call.inputs[larger], work.operands[larger]), other(call.inputs[!larger], work.operands[!larger]);
    const auto expanded = [&](const Tensor& operand) {
      return operand.sizes == work.sizes ? operand : operand.Expanded(work.sizes);
    };
    Tensor output = expanded(work.operands[larger]).DenseAlike();
    const kernels::Narrow *const a = one.NarrowAs(output, narrowing_.Kernel()), *const b = other.NarrowAs(
                                                                                    output, narrowing_.Kernel());
    const auto add = [&](kernels::Narrow& sums) {
      return MapNarrow(context, *a, b, output.count(), combination_.activation, sums);
    };
    if (a && b && !multiplies && GiveNarrow(call, narrowing_, output, add)) return;
    const auto scale = [&](kernels::Narrow& products) {
      kernels::Image image = ImageOf(output);
      image.narrow = a;
      kernels::Floats room;
      return ScaleChannels(context, image, PixelsOf(context, other.Floats(context), room), products);
    };
    if (a && ScalesChannels(output, work.operands[!larger]) && GiveNarrow(call, narrowing_, output, scale)) return;
    GiveFloats(call, narrowing_, output, [&](float* data) {
      output.data = data;
      const Tensor& second = other.Floats(context);
      MapTo(context, output, expanded(one.Floats(context)), multiplies ? &second : nullptr,
            multiplies ? nullptr : &second, combination_.activation);
    });
  }

 private:
  bool ScalesChannels(const Tensor& image, const Tensor& factors) const {
    return combination_.multiplies && combination_.activation.kind == kernels::Activation::kNone &&
           (image.rank() == 3 || image.rank() == 4) && image.IsChannelsLast() &&
           factors.sizes == image.sizes.With(2, 1).With(-1, 1);
  }

  Combination combination_;
};

class BatchNormKind final : public Ruled<BatchNormKind> {
 public:
  BatchNormKind(std::vector<float> factors, std::vector<float> addends, const kernels::Activation& activation)
      : factors_(std::move(factors)), addends_(std::move(addends)), activation_(activation) {}

  const char* name() const override { return "scale_channels"; }
  void Spell(Fields& fields) override {
    fields.Reals("factors", factors_);
    fields.Reals("addends", addends_);
    fields.Activation(activation_);
    RequireInFile(factors_.size() == addends_.size(), "a batch norm's numbers differ in count");
  }

  std::optional<Tensor> Admit(Inputs inputs) const {
    const std::optional<Tensor> x = inputs[0].AsFloats();
    return x && x->rank() >= 2 && x->sizes[1] == static_cast<int64_t>(factors_.size()) ? x : std::nullopt;
  }

  void Run(const Tensor& x, Call& call) const {
    Axes sizes{x.sizes[1]};
    while (sizes.size() + 1 < x.rank()) sizes.Append(1);
    Tensor factor = Tensor::Dense(sizes), addend = factor;
    factor.data = const_cast<float*>(factors_.data());
    addend.data = const_cast<float*>(addends_.data());
    call.Begin("batch_norm", {{"activation", IsTranscendental(activation_)}});
    Tensor output = x.DenseAlike();
    output.data = call.NewOutput(0, output);
    MapTo(call.context, output, x, &factor, &addend, activation_);
  }

 private:
  std::vector<float> factors_, addends_;
  kernels::Activation activation_;
};

}  // namespace

KindPtr Activation(const kernels::Activation& activation) { return std::make_shared<ActivationKind>(activation); }
KindPtr Arithmetic(const Combination& combination) { return std::make_shared<ArithmeticKind>(combination); }

KindPtr BatchNorm(std::vector<float> factors, std::vector<float> addends, const kernels::Activation& activation) {
  return std::make_shared<BatchNormKind>(std::move(factors), std::move(addends), activation);
}

}  // namespace torchrun::plan
