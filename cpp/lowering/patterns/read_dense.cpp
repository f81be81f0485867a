#include "lowering/patterns/read_dense.h"

#include "lowering/passes/match.h"

namespace torchrun {
namespace {

// A convolution's argument, for the height and the width.
bool ReadAxes(const Node* node, const char* name, int64_t rank, int64_t least, std::array<int64_t, 2>& axes) {
  const auto values = IntegersConstant(node->namedInput(name));
  if (!values || (values->size() != 1 && static_cast<int64_t>(values->size()) != rank - 2)) return false;
  axes = {rank == 3 ? least : values->front(), values->back()};
  return std::min(axes[0], axes[1]) >= least;
}

bool ReadWindow(const Node* node, const std::vector<int64_t>& sizes, Dense& dense) {
  plan::DenseLayer& layer = dense.layer;
  std::array<int64_t, 2> stride, dilation, padding{};
  const Value* given_padding = node->namedInput("padding");
  const bool is_same = IsConstant(given_padding, "same");
  if (!ReadAxes(node, "stride", layer.rank, 1, stride) || !ReadAxes(node, "dilation", layer.rank, 1, dilation) ||
      !(is_same || IsConstant(given_padding, "valid") || ReadAxes(node, "padding", layer.rank, 0, padding)) ||
      (dense.is_transposed && !ReadAxes(node, "output_padding", layer.rank, 0, dense.output_padding)))
    return false;
  for (int axis : {0, 1}) {
    kernels::Span& span = axis ? layer.window.x : layer.window.y;
    const int64_t taps = axis ? sizes.back() : layer.rank == 4 ? sizes[2] : 1;
    span = {taps, stride[axis], dilation[axis], padding[axis], padding[axis]};
    if (is_same) {
      span.before = (span.reach() - 1) / 2;
      span.after = span.reach() / 2;
    }
    if ((is_same && span.stride != 1) ||
        (dense.is_transposed && (span.dilation != 1 || dense.output_padding[axis] >= span.stride)))
      return false;
  }
  return true;
}

bool ReadConvolution(const Node* node, Dense& dense) {
  plan::DenseLayer& layer = dense.layer;
  const std::vector<int64_t> sizes = dense.weight.sizes();
  layer.rank = sizes.size();
  const bool is_1d = Is(node, {"aten::conv1d", "aten::conv_transpose1d"});
  const bool is_2d = Is(node, {"aten::conv2d", "aten::conv_transpose2d"});
  if (!(layer.rank == 3 && !is_2d) && !(layer.rank == 4 && !is_1d)) return false;
  const std::optional<bool> is_transposed = IsTransposed(node);
  layer.groups = NumberConstant(node->namedInput("groups")).value_or(0);
  dense.is_transposed = is_transposed.value_or(false);
  if (!is_transposed || layer.groups < 1 || sizes[0] % layer.groups || (dense.is_transposed && layer.groups > 1))
    return false;
  if (dense.is_transposed)
    dense.weight = dense.weight.Viewed([](const at::Tensor& each) { return each.transpose(0, 1); });
  return ReadWindow(node, sizes, dense);
}

}  // namespace

std::optional<Dense> ReadDense(const Node* node) {
  const std::optional<Weight> weight = Weight::Of(node->input(1));
  if (!weight) return std::nullopt;
  Dense dense{*weight, FloatConstant(node->input(2))};
  if (node->kind() == c10::aten::linear ? weight->sizes().size() != 2 : !ReadConvolution(node, dense))
    return std::nullopt;
  const std::vector<int64_t> sizes = dense.weight.sizes();
  dense.layer.outputs = sizes[0];
  dense.layer.inputs = sizes[1] * dense.layer.groups;
  const bool fits = dense.bias.defined() ? dense.bias.sizes().equals({sizes[0]}) : node->input(2)->mustBeNone();
  return fits ? std::optional(dense) : std::nullopt;
}

}  // namespace torchrun
