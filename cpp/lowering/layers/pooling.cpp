// Pooling. Each layer has the inputs of its operator.
#include "kernels/sliding.h"
#include "lowering/layers/layers.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

constexpr int64_t kLongestSum = 1024;  // beyond it, libtorch's sums drift less

const at::Tensor* ChannelsLastInput(const Call& call, int64_t rank) {
  const at::Tensor* input = call.Floats(0);
  return input && input->dim() == rank && IsChannelsLast(*input) ? input : nullptr;
}

bool RunPooling(Call& call, const at::Tensor& input, const kernels::Pooling& pooling) {
  const kernels::Image image = ImageOf(input);
  const int64_t height = pooling.window.y.Outputs(image.height), width = pooling.window.x.Outputs(image.width);
  if (pooling.averages && std::max(pooling.window.y.taps, pooling.window.x.taps) > kLongestSum) return false;
  call.Serve(pooling.averages ? "average_pool" : "max_pool");
  call.outputs = {NewImage(input.dim(), image.images, image.channels, height, width)};
  kernels::Pool(call.context, image, pooling, {DataOf(call.outputs[0]), image.channels});
  return true;
}

// Of a list with an item for each axis, or one for all. -1 if it is neither.
int64_t ForAxis(const c10::IValue& list, int64_t rank, int axis, int64_t if_empty = -1) {
  const auto items = list.toListRef();
  if (items.empty()) return if_empty;
  if (items.size() != 1 && static_cast<int64_t>(items.size()) != rank - 2) return -1;
  return (axis ? items.back() : items.front()).toInt();
}

bool PoolWindows(Call& call, int64_t rank, bool averages) {
  const at::Tensor* input = call.Floats(0);
  const auto& in = call.inputs;
  if (!input || input->dim() != rank || input->size(1) == 1 || (averages && in.size() > 6 && !in[6].isNone()))
    return false;
  kernels::Pooling pooling{averages, {}};
  for (int axis = rank == 4 ? 0 : 1; axis < 2; ++axis) {
    kernels::Span& span = axis ? pooling.window.x : pooling.window.y;
    const int64_t taps = ForAxis(in[1], rank, axis), padding = ForAxis(in[3], rank, axis), size = input->size(axis - 2);
    span = {taps, ForAxis(in[2], rank, axis, taps), averages ? 1 : ForAxis(in[4], rank, axis), padding, padding};
    if (taps < 1 || span.stride < 1 || span.dilation < 1 || padding < 0 || padding > taps / 2 || !span.Outputs(size))
      return false;
    // Rounding up adds a window, unless that would start in the padding.
    const bool rounds_up = in[averages ? 4 : 5].toBool();
    if (rounds_up && span.Outputs(size) * span.stride < size + padding) span.after += span.stride - 1;
    if (averages && in[5].toBool()) (axis ? pooling.counted_x : pooling.counted_y) = padding;
  }
  return RunPooling(call, *input, pooling);
}

bool PoolEvenly(Call& call, const at::Tensor& input, int64_t height, int64_t width) {
  const kernels::Image image = ImageOf(input);
  if (height < 1 || width < 1 || image.height % height || image.width % width) return false;
  const int64_t down = image.height / height, across = image.width / width;
  return RunPooling(call, input, {true, {{down, down}, {across, across}}});
}

bool PoolAdaptively(Call& call, int64_t rank) {
  const at::Tensor* input = ChannelsLastInput(call, rank);
  const c10::IValue& sizes = call.inputs[1];
  return input && static_cast<int64_t>(sizes.toListRef().size()) == rank - 2 &&
         PoolEvenly(call, *input, rank == 4 ? ForAxis(sizes, rank, 0) : 1, ForAxis(sizes, rank, 1));
}

// The squeeze of squeeze-and-excite, and the end of most classifiers.
bool MeanOverPixels(Call& call) {
  std::vector<int64_t> axes = call.inputs[1].toIntVector();
  const int64_t rank = axes.size() + 2;
  const at::Tensor* input = ChannelsLastInput(call, rank);
  for (int64_t& axis : axes) axis += axis < 0 ? rank : 0;
  std::sort(axes.begin(), axes.end());
  if (!input || axes.front() != 2 || axes.back() != rank - 1 || !PoolEvenly(call, *input, 1, 1)) return false;
  if (!call.inputs[2].toBool()) call.outputs[0] = call.outputs[0].view(input->sizes().slice(0, 2));
  return true;
}

}  // namespace

void MatchPooling(Editor& editor) {
  if (!editor.WantsOurs(rewrite::kVectorOps)) return;
  for (Node* node : editor.Find({"aten::max_pool1d", "aten::max_pool2d", "aten::avg_pool1d", "aten::avg_pool2d",
                                 "aten::adaptive_avg_pool1d", "aten::adaptive_avg_pool2d", "aten::mean"})) {
    const std::string_view kind = node->kind().toUnqualString();
    const int64_t rank = EndsWith(kind, "1d") ? 3 : 4;
    Layer layer;
    if (kind == "mean") {
      const auto axes = node->inputs().size() == 4 ? IntegersConstant(node->input(1)) : std::nullopt;
      if (axes && (axes->size() == 1 || axes->size() == 2) && node->input(3)->mustBeNone()) layer = MeanOverPixels;
    } else if (StartsWith(kind, "adaptive")) {
      if (node->inputs().size() == 2) layer = [=](Call& call) { return PoolAdaptively(call, rank); };
    } else if (!node->hasNamedInput("out")) {
      layer = [=, averages = StartsWith(kind, "avg")](Call& call) { return PoolWindows(call, rank, averages); };
    }
    if (layer && editor.MayChangeLayout(node))
      editor.Replace({{node}, node->inputs().vec()}, rewrite::kVectorOps, layer);
  }
}

}  // namespace torchrun
