#include "plan/fields.h"

#include <stdexcept>

namespace torchrun::plan {

void Fields::Integer(const char* name, int& value, int least, int most) {
  int64_t wide = value;
  Integer(name, wide, least, most);
  value = wide;
}

void Fields::Activation(kernels::Activation& activation) {
  using A = kernels::Activation;
  Choice("activation", activation.kind,
         {"none", "clamp", "leaky_relu", "elu", "gelu", "gelu_tanh", "silu", "mish", "sigmoid", "tanh", "hardswish",
          "hardsigmoid"});
  if (activation.kind == A::kLeakyRelu || activation.kind == A::kElu) Real("slope", activation.slope);
  if (activation.kind == A::kSilu) Flag("is_rough", activation.is_rough);
  if (activation.kind != A::kClamp) return;
  Real("low", activation.low);
  Real("high", activation.high);
}

void Fields::Window(kernels::Window& window) {
  constexpr int64_t kMost = 1 << 20, kMostPadding = 1 << 24;
  auto& [y, x] = window;
  for (const auto& [name, field] : {std::pair{"height", &y.taps},
                                    {"width", &x.taps},
                                    {"stride_y", &y.stride},
                                    {"stride_x", &x.stride},
                                    {"dilation_y", &y.dilation},
                                    {"dilation_x", &x.dilation}})
    Integer(name, *field, 1, kMost);
  for (const auto& [name, field] :
       {std::pair{"top", &y.before}, {"bottom", &y.after}, {"left", &x.before}, {"right", &x.after}})
    Integer(name, *field, 0, kMost);
  RequireInFile((1 + y.before + y.after) * (1 + x.before + x.after) <= kMostPadding && window.taps() <= kMost,
                "a window is too large");
}

void RequireInFile(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

}  // namespace torchrun::plan
