#include "plan/steps/elementwise.h"

#include "plan/views.h"

namespace torchrun::plan {
namespace {

// The output is laid out as `x` is.
void MapInputs(Call& call, const char* operation, const Tensor& x, const Tensor* factor, const Tensor* addend,
               const kernels::Activation& activation) {
  call.Begin(operation, {{"activation", IsTranscendental(activation)}});
  Tensor output = x.DenseAlike();
  output.data = call.NewOutput(0, output);
  MapTo(call.context, output, x, factor, addend, activation);
}

class ActivationKind final : public Ruled<ActivationKind> {
 public:
  explicit ActivationKind(const kernels::Activation& activation) : activation_(activation) {}

  const char* name() const override { return "activation"; }
  void Spell(Fields& fields) override { fields.Activation(activation_); }

  std::optional<Tensor> Admit(Inputs inputs) const { return inputs[0].AsFloats(); }
  void Run(const Tensor& x, Call& call) const { MapInputs(call, "activation", x, nullptr, nullptr, activation_); }

 private:
  kernels::Activation activation_;
};

class ArithmeticKind final : public Ruled<ArithmeticKind> {
 public:
  explicit ArithmeticKind(const Combination& combination) : combination_(combination) {}

  const char* name() const override { return "arithmetic"; }
  void Spell(Fields& fields) override {
    fields.Flag("multiplies", combination_.multiplies);
    fields.Flag("keeps_sizes", combination_.keeps_sizes);
    fields.Activation(combination_.activation);
  }

  struct Work {
    Tensor larger, other;  // the first has the output's sizes
  };

  std::optional<Work> Admit(Inputs inputs) const {
    const std::optional<Tensor> first = inputs[0].AsFloats(), second = inputs[1].AsFloats();
    if (!first || !second) return std::nullopt;
    if (BroadcastsTo(second->sizes, first->sizes)) return Work{*first, *second};
    Axes sizes = first->rank() > second->rank() ? first->sizes : second->sizes;
    for (int axis = -std::min(first->rank(), second->rank()); axis < 0; ++axis)
      sizes[axis] = std::max(first->sizes[axis], second->sizes[axis]);
    if (combination_.keeps_sizes || !BroadcastsTo(first->sizes, sizes) || !BroadcastsTo(second->sizes, sizes))
      return std::nullopt;
    if (second->sizes == sizes) return Work{*second, *first};
    return Work{first->Expanded(sizes), *second};
  }

  void Run(const Work& work, Call& call) const {
    const bool multiplies = combination_.multiplies;
    MapInputs(call, multiplies ? "multiply" : "add", work.larger, multiplies ? &work.other : nullptr,
              multiplies ? nullptr : &work.other, combination_.activation);
  }

 private:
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
    MapInputs(call, "batch_norm", x, &factor, &addend, activation_);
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
