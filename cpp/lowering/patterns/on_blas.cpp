#include "lowering/patterns/on_blas.h"

#include <dlfcn.h>

#include <climits>

#include "base/machine/vector_length.h"
#include "base/sdk.h"
#include "plan/views.h"

namespace torchrun {
namespace {

// Of the depth and of the columns. Below it, packing the weights on every call would be much of a BLAS's work.
constexpr int64_t kLeastSideForBlas = 128;

// The last two are the lengths of Fortran's strings.
using Sgemm = void (*)(const char*, const char*, const int* m, const int* n, const int* k, const float* alpha,
                       const float* a, const int* lda, const float* b, const int* ldb, const float* beta, float* c,
                       const int* ldc, size_t, size_t);

// Called directly, because a libtorch with oneDNN would give a linear layer to that instead.
Sgemm SgemmOfSdk() {
  static const auto sgemm = reinterpret_cast<Sgemm>(dlsym(RTLD_DEFAULT, "sgemm_"));
  return sgemm;
}

class BlasKind final : public plan::Ruled<BlasKind> {
 public:
  BlasKind(const plan::DenseLayer& layer, const at::Tensor& weight, const at::Tensor& bias)
      : layer_(layer),
        weight_(weight.contiguous()),
        bias_(bias.defined() ? bias.contiguous() : weight.new_zeros({layer.outputs})) {}

  struct Work {
    plan::Tensor input, output;
  };

  std::optional<Work> Admit(plan::Inputs inputs) const {
    const std::optional<plan::Tensor> input = inputs[0].AsFloats();
    const std::optional<plan::Axes> sizes = input ? layer_.OutputSizes(input->sizes) : std::nullopt;
    if (!sizes || input->count() / layer_.inputs > INT_MAX) return std::nullopt;
    return Work{*input, layer_.rank ? plan::Tensor::ChannelsLast(*sizes) : plan::Tensor::Dense(*sizes)};
  }

  void Run(const Work& work, plan::Call& call) const {
    const int64_t count = work.input.count();
    call.Begin(layer_.rank ? "blas_conv" : "blas_linear", blas_.c_str(),
               {{"inputs", count}, {"depth", layer_.inputs}, {"columns", layer_.outputs}});
    const kernels::Out output{call.NewOutput(0, work.output), layer_.outputs};
    const int rows = count / layer_.inputs, depth = layer_.inputs, columns = layer_.outputs;
    if (rows == 0) return;
    kernels::Floats room;
    kernels::In left = (layer_.rank ? plan::PixelsOf : plan::RowsOf)(call.context, work.input, room);
    kernels::Floats dense;
    if (left.stride < depth || left.stride > INT_MAX) {  // the BLAS takes no rows that overlap, as expanded ones do
      dense = {call.context, count};
      call.context.vectors->activate(left, {dense.data(), depth}, rows, depth, {});
      left = {dense.data(), depth};
    }
    call.context.vectors->activate({bias_.data_ptr<float>(), 0}, output, rows, columns, {});
    const int stride = left.stride;
    const float one = 1;
    SgemmOfSdk()("T", "N", &columns, &rows, &depth, &one, weight_.data_ptr<float>(), &depth, left.data, &stride, &one,
                 output.data, &columns, 1, 1);
    if (layer_.activation.kind == kernels::Activation::kNone) return;
    const plan::Tensor result = call.outputs[0].AsFloats().value();
    plan::MapTo(call.context, result, result, nullptr, nullptr, layer_.activation);
  }

 private:
  const plan::DenseLayer layer_;
  const at::Tensor weight_, bias_;
  const std::string blas_ = ManifestIfAny().is_null() ? "blas" : Manifest().value("blas", "blas");
};

bool IsOneLargeProduct(const plan::DenseLayer& layer) {
  const kernels::Window& window = layer.window;
  return layer.groups == 1 && window.taps() == 1 && window.y.stride == 1 && window.x.stride == 1 &&
         !window.is_padded() && std::min(layer.inputs, layer.outputs) >= kLeastSideForBlas &&
         std::max(layer.inputs, layer.outputs) <= INT_MAX;
}

}  // namespace

bool BlasKeepsProductsByDefault() { return CpuHas("sme") && !ManifestIfAny().is_null() && VectorUnitOfBlas() == "sme"; }

bool MatchOnBlas(Matcher& matcher, Node* node, plan::DenseLayer layer, const Weight& weight, const at::Tensor& bias) {
  if (!matcher.WantsOurs(rewrite::kBlasProducts) || !IsOneLargeProduct(layer) || !SgemmOfSdk() ||
      matcher.PrecisionOf(node) != Precision::kFp32)
    return false;
  Chain chain{{node}, {node->input(0)}};
  layer.activation = matcher.TakeActivation(chain);
  matcher.Add(rewrite::kBlasProducts, {chain, std::make_shared<BlasKind>(layer, weight.Compute(), bias)});
  return true;
}

}  // namespace torchrun
