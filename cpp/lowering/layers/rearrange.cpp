// Concatenation and upsampling of channels-last images. Each layer has the inputs of its operator.
#include "lowering/layers/layers.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

bool ConcatenateChannels(Call& call) {
  const auto parts = call.inputs[0].toListRef();
  const at::Tensor* first = parts.empty() ? nullptr : UsualFloats(parts[0]);
  const int64_t rank = first ? first->dim() : 0, axis = call.inputs[1].toInt();
  if ((rank != 3 && rank != 4) || (axis != 1 && axis != 1 - rank)) return false;
  int64_t channels = 0;
  bool has_channels_last = false;
  for (const c10::IValue& part : parts) {
    const at::Tensor* image = UsualFloats(part);
    if (!image || image->dim() != rank || image->size(0) != first->size(0) ||
        image->sizes().slice(2) != first->sizes().slice(2))
      return false;
    channels += image->size(1);
    has_channels_last |= IsChannelsLast(*image);
  }
  if (!has_channels_last) return false;
  call.Serve("concatenate");
  call.outputs = {NewImage(rank, first->size(0), channels, rank == 4 ? first->size(2) : 1, first->size(-1))};
  float* to = DataOf(call.outputs[0]);
  for (const c10::IValue& part : parts) {
    kernels::CopyImage(call.context, ImageOf(part.toTensor()), {to, channels});
    to += part.toTensor().size(1);
  }
  return true;
}

// The overload that has either sizes or factors.
bool UpsampleToNearest(Call& call, int64_t rank) {
  const at::Tensor* input = call.Floats(0);
  const c10::IValue &sizes = call.inputs[1], &factors = call.inputs[2];
  if (!input || input->dim() != rank || !IsChannelsLast(*input) || sizes.isNone() == factors.isNone()) return false;
  const auto given = (sizes.isNone() ? factors : sizes).toListRef();
  if (static_cast<int64_t>(given.size()) != rank - 2) return false;
  constexpr double kMostRepeats = 64;
  int64_t repeats[] = {1, 1};
  for (int64_t axis = 2; axis < rank; ++axis) {
    const double factor = given[axis - 2].toScalar().toDouble() / (sizes.isNone() ? 1 : input->size(axis));
    if (!(factor >= 1 && factor <= kMostRepeats) || factor != std::floor(factor)) return false;
    repeats[axis + 2 - rank] = static_cast<int64_t>(factor);
  }
  call.Serve("upsample");
  const kernels::Image image = ImageOf(*input);
  call.outputs = {NewImage(rank, image.images, image.channels, image.height * repeats[0], image.width * repeats[1])};
  kernels::RepeatPixels(call.context, image, repeats[0], repeats[1], DataOf(call.outputs[0]));
  return true;
}

}  // namespace

void MatchRearrangements(Editor& editor) {
  if (!editor.WantsOurs(rewrite::kVectorOps)) return;
  for (Node* node :
       editor.Find({"aten::cat", "aten::concat", "aten::upsample_nearest1d", "aten::upsample_nearest2d"})) {
    const std::string_view kind = node->kind().toUnqualString();
    Layer layer;
    if (node->hasNamedInput("scale_factors")) {
      layer = [rank = EndsWith(kind, "1d") ? 3 : 4](Call& call) { return UpsampleToNearest(call, rank); };
    } else if (EndsWith(kind, "cat") && node->inputs().size() == 2 && NumberConstant(node->input(1))) {
      layer = ConcatenateChannels;
    }
    if (layer && editor.MayChangeLayout(node))
      editor.Replace({{node}, node->inputs().vec()}, rewrite::kVectorOps, layer);
  }
}

}  // namespace torchrun
