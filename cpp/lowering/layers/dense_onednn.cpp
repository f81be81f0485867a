// Linear layers and convolutions on oneDNN's pointwise operators, which ACL serves on ARM.
#include <mutex>

#include "lowering/layers/dense.h"
#include "lowering/layers/tensors.h"

namespace torchrun {
namespace {

// An activation as those operators spell it. Their ReLU and clamp turn NaN into a number, and so are not used.
struct PostOp {
  std::string name = "none", algorithm;
  kernels::Activation rest;  // what is left to do

  explicit PostOp(const kernels::Activation& activation) {
    using A = kernels::Activation;
    if (activation.kind == A::kGelu || activation.kind == A::kGeluTanh) {
      name = "gelu";
      algorithm = activation.kind == A::kGeluTanh ? "tanh" : "none";
    } else if (activation.kind == A::kSilu) {
      name = "swish";
    } else {
      rest = activation;
    }
  }
};

class OneDnnDense {
 public:
  explicit OneDnnDense(const DenseSpec& spec) : spec_(spec) {}

  bool Run(Call& call) const {
    const at::Tensor* input = call.Floats(0);
    if (!input || !Fits(*input) || !(call.inputs[1].isNone() || call.Floats(1))) return false;
    call.Serve(spec_.rank ? "onednn_conv" : "onednn_linear", "onednn");
    const c10::IValue& given = call.inputs[1];
    const at::Tensor* residual = call.Floats(1);
    const bool adds = residual && !spec_.residual_is_last && residual->sizes().equals(OutputShape(*input));
    PostOp post(spec_.activation);
    if (!given.isNone() && !spec_.residual_is_last) {
      post = PostOp({});
      post.rest = spec_.activation;
    }
    const at::Tensor* added = adds ? residual : nullptr;
    const at::Tensor output = spec_.rank ? Convolve(*input, added, post) : Multiply(*input, added, post);
    call.outputs = {FinishPlainly(output, adds ? c10::IValue() : given, post.rest, spec_.residual_is_last)};
    return true;
  }

 private:
  bool Fits(const at::Tensor& input) const {
    if (!spec_.rank) return input.dim() > 0 && input.size(-1) == spec_.group_inputs();
    return input.dim() == 4 && input.size(1) == spec_.groups * spec_.group_inputs() &&
           spec_.window.y.Outputs(input.size(2)) && spec_.window.x.Outputs(input.size(3));
  }

  std::vector<int64_t> OutputShape(const at::Tensor& input) const {
    std::vector<int64_t> shape = input.sizes().vec();
    if (spec_.rank)
      return {shape[0], spec_.outputs(), spec_.window.y.Outputs(shape[2]), spec_.window.x.Outputs(shape[3])};
    shape.back() = spec_.outputs();
    return shape;
  }

  at::Tensor Multiply(const at::Tensor& input, const at::Tensor* residual, const PostOp& post) const {
    static const NamedOperator reorder("mkldnn::_reorder_linear_weight"), unary("mkldnn::_linear_pointwise"),
        binary("mkldnn::_linear_pointwise", "binary");
    const at::Tensor rows = input.reshape({-1, input.size(-1)});
    // The best layout depends on the input, so it is chosen at the first call.
    std::call_once(reordered_, [&] { weight_ = reorder(spec_.filters.weight.contiguous(), rows.size(0)).toTensor(); });
    const c10::IValue output = residual ? binary(rows, residual->reshape({-1, spec_.outputs()}), weight_, bias_, "add")
                                        : unary(rows, weight_, bias_, post.name, no_scalars_, post.algorithm);
    return output.toTensor().view(OutputShape(input));
  }

  at::Tensor Convolve(const at::Tensor& input, const at::Tensor* residual, const PostOp& post) const {
    static const NamedOperator reorder("mkldnn::_reorder_convolution_weight"), unary("mkldnn::_convolution_pointwise"),
        binary("mkldnn::_convolution_pointwise", "binary");
    const auto& [y, x] = spec_.window;
    const std::vector<int64_t> padding{y.before, x.before}, stride{y.stride, x.stride},
        dilation{y.dilation, x.dilation};
    const at::Tensor image = input.contiguous(at::MemoryFormat::ChannelsLast);
    std::call_once(reordered_, [&] {
      weight_ = reorder(spec_.filters.weight, padding, stride, dilation, spec_.groups, image.sizes().vec()).toTensor();
    });
    if (!residual) {
      return unary(image, weight_, bias_, padding, stride, dilation, spec_.groups, post.name, no_scalars_,
                   post.algorithm)
          .toTensor();
    }
    return binary(image, residual->contiguous(at::MemoryFormat::ChannelsLast), weight_, bias_, padding, stride,
                  dilation, spec_.groups, "add", c10::IValue(), c10::IValue(), no_scalars_, c10::IValue())
        .toTensor();
  }

  const DenseSpec spec_;
  const c10::IValue bias_ = spec_.filters.bias.defined() ? c10::IValue(spec_.filters.bias) : c10::IValue();
  const c10::List<std::optional<at::Scalar>> no_scalars_;
  mutable std::once_flag reordered_;
  mutable at::Tensor weight_;
};

}  // namespace

Layer OneDnnLayer(const DenseSpec& spec) {
  const auto& [y, x] = spec.window;
  if (!c10::Dispatcher::singleton().findSchema({"mkldnn::_linear_pointwise", ""}) || spec.rank == 3 ||
      y.before != y.after || x.before != x.after)
    return {};
  return [layer = std::make_shared<OneDnnDense>(spec)](Call& call) { return layer->Run(call); };
}

}  // namespace torchrun
