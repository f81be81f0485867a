// Layers on our own kernels.
#include <ATen/ExpandUtils.h>
#include <ATen/Parallel.h>
#include <ATen/ops/zeros.h>
#include <ATen/record_function.h>

#include <cmath>
#include <mutex>

#include "optimize/layer.h"

namespace torchrun {
namespace {

// Below this many patches, reading Winograd's fourfold weights takes longer than the arithmetic saved.
constexpr int64_t kLeastWinogradPatches = 12;
constexpr int64_t kLeastWinogradChannels = 32;

class KernelLayer : public Layer {
 protected:
  explicit KernelLayer(const LayerSpec& spec)
      : Layer(spec), columns_(spec.weight.size(0)), depth_(spec.weight.numel() / columns_) {
    // For a convolution, the depth runs as a channels-last image does.
    const at::Tensor rows = (spec.is_convolution() ? spec.weight.permute({0, 2, 3, 1}) : spec.weight).contiguous();
    packed_ = Floats({depth_ * kernels::PaddedColumns(columns_)});
    kernels::Pack(DataOf(rows), depth_, columns_, 1, depth_, DataOf(packed_));
    if (spec.bias) {
      bias_ = at::zeros({kernels::PaddedColumns(columns_)});
      bias_.narrow(0, 0, columns_).copy_(*spec.bias);
    }
  }

  kernels::Epilogue EpilogueWith(const at::Tensor& residual) const {
    return {DataOf(bias_), DataOf(residual), spec_.activation};
  }

  void Multiply(const kernels::Rows& rows, const at::Tensor& residual, const at::Tensor& output) const {
    kernels::Multiply({rows, DataOf(packed_), depth_, columns_, DataOf(output), columns_, EpilogueWith(residual)});
  }

  const int64_t columns_, depth_;
  at::Tensor packed_, bias_;
};

class PackedLinear final : public KernelLayer {
 public:
  explicit PackedLinear(const LayerSpec& spec) : KernelLayer(spec) {}

 private:
  const char* name() const override { return "torchrun::packed_linear"; }

  at::Tensor RunUsual(const at::Tensor& input, const at::Tensor& residual, at::IntArrayRef shape) const override {
    const at::Tensor rows = input.contiguous(), output = Floats(shape);
    Multiply({DataOf(rows), rows.numel() / depth_, depth_}, residual.defined() ? residual.contiguous() : residual,
             output);
    return output;
  }
};

class PackedConvolution final : public KernelLayer {
 public:
  PackedConvolution(const LayerSpec& spec, bool winograd) : KernelLayer(spec), winograd_(winograd) {}

 private:
  static constexpr at::MemoryFormat kChannelsLast = at::MemoryFormat::ChannelsLast;

  const char* name() const override { return winograd_ ? "torchrun::packed_conv3x3" : "torchrun::packed_conv"; }

  at::Tensor RunUsual(const at::Tensor& input, const at::Tensor& given_residual, at::IntArrayRef shape) const override {
    const at::Tensor residual = given_residual.defined() ? given_residual.contiguous(kChannelsLast) : given_residual;
    const at::Tensor output = Floats(shape, kChannelsLast);
    if (winograd_ && shape[0] * ((shape[2] + 3) / 4) * ((shape[3] + 3) / 4) >= kLeastWinogradPatches) {
      RunWinograd(input.contiguous(kChannelsLast), residual, output);
    } else {
      RunDirect(Padded(input), residual, output);
    }
    return output;
  }

  at::Tensor Padded(const at::Tensor& input) const {
    const int64_t top = spec_.padding[0], left = spec_.padding[1], height = input.size(2), width = input.size(3);
    if (top == 0 && left == 0) return input.contiguous(kChannelsLast);
    const at::Tensor padded =
        Floats({input.size(0), input.size(1), height + 2 * top, width + 2 * left}, kChannelsLast).zero_();
    padded.narrow(2, top, height).narrow(3, left, width).copy_(input);
    return padded;
  }

  void RunDirect(const at::Tensor& image, const at::Tensor& residual, const at::Tensor& output) const {
    const int64_t pixel = image.size(1), line = image.size(3) * pixel, across = spec_.weight.size(3);
    kernels::Rows rows{DataOf(image), output.numel() / columns_, spec_.stride[1] * pixel};
    rows.width = output.size(3);
    rows.height = output.size(2);
    rows.y_step = spec_.stride[0] * line;
    rows.image_step = image.size(2) * line;
    // Without dilation, a whole line of the filter lies side by side in the image.
    rows.runs_across = spec_.dilation[1] == 1 ? 1 : across;
    rows.run_length = across / rows.runs_across * pixel;
    rows.across_step = spec_.dilation[1] * pixel;
    rows.down_step = spec_.dilation[0] * line;
    Multiply(rows, residual, output);
  }

  void RunWinograd(const at::Tensor& image, const at::Tensor& residual, const at::Tensor& output) const {
    const int64_t channels = image.size(1);
    std::call_once(transformed_, [&] {
      points_ = Floats({kernels::kWinogradPoints * channels * columns_});
      kernels::PackWinograd(DataOf(spec_.weight.contiguous()), columns_, channels, DataOf(points_));
    });
    const kernels::Winograd convolution{
        DataOf(image), image.size(0), image.size(2),   image.size(3),  spec_.padding[0],      spec_.padding[1],
        channels,      columns_,      DataOf(points_), DataOf(output), EpilogueWith(residual)};
    kernels::Convolve(convolution, DataOf(Floats({kernels::WinogradScratchSize(convolution)})));
  }

  const bool winograd_;
  mutable std::once_flag transformed_;
  mutable at::Tensor points_;
};

kernels::Heads HeadsOf(const at::Tensor& tensor) {
  if (!tensor.defined()) return {};
  return {DataOf(tensor), tensor.stride(0), tensor.stride(1), tensor.stride(2)};
}

}  // namespace

bool CanRunKernels() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return true;
#endif
}

bool SuitsWinograd(const LayerSpec& spec) {
  const auto suits = [](int64_t channels) {
    return channels >= kLeastWinogradChannels && channels % kernels::kPanelWidth == 0;
  };
  const std::vector<int64_t> ones{1, 1};
  return spec.is_convolution() && spec.weight.size(2) == 3 && spec.weight.size(3) == 3 && spec.stride == ones &&
         spec.dilation == ones && suits(spec.weight.size(0)) && suits(spec.weight.size(1));
}

std::unique_ptr<Layer> PackedLayer(const LayerSpec& spec, bool winograd) {
  if (!CanRunKernels() || spec.groups != 1) return nullptr;
  if (spec.is_convolution()) return std::make_unique<PackedConvolution>(spec, winograd);
  return std::make_unique<PackedLinear>(spec);
}

at::Tensor PackedAttention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                           const at::Tensor& mask, std::optional<double> scale) {
  for (const at::Tensor* part : {&query, &key, &value}) {
    if (part->scalar_type() != at::kFloat || !part->is_cpu() || part->is_nested() || part->layout() != at::kStrided ||
        part->is_neg() || part->dim() != 4 || part->numel() == 0 || part->stride(3) != 1 ||
        part->size(0) != query.size(0) || part->size(1) != query.size(1)) {
      return {};
    }
  }
  const int64_t batches = query.size(0), heads = query.size(1), queries = query.size(2), keys = key.size(2),
                features = query.size(3);
  const std::array<int64_t, 4> scores{batches, heads, queries, keys};
  // A head is one task, so with fewer of them than threads, libtorch's finer split wins.
  if (key.size(3) != features || value.size(2) != keys || batches * heads < at::get_num_threads()) return {};
  if (mask.defined() && ((mask.scalar_type() != at::kBool && mask.scalar_type() != at::kFloat) || mask.dim() < 2 ||
                         mask.size(-1) != keys || !at::is_expandable_to(mask.sizes(), scores))) {
    return {};
  }

  RECORD_FUNCTION("torchrun::packed_attention", c10::ArrayRef<const c10::IValue>{});
  at::Tensor added = mask.defined() ? mask.contiguous() : mask;
  if (mask.defined() && mask.scalar_type() == at::kBool) {
    static constexpr float kAdded[] = {-INFINITY, 0};
    const at::Tensor allowed = std::exchange(added, Floats(mask.sizes()));
    const auto* first = static_cast<const uint8_t*>(allowed.data_ptr());
    std::transform(first, first + allowed.numel(), DataOf(added), [](uint8_t flag) { return kAdded[flag != 0]; });
  }
  if (added.defined()) added = added.expand(scores);
  const at::Tensor output = Floats({batches, queries, heads, value.size(3)});
  const auto factor = static_cast<float>(scale.value_or(1 / std::sqrt(features)));
  const kernels::Attention attention{HeadsOf(query), HeadsOf(key),  HeadsOf(value), HeadsOf(added),
                                     batches,        heads,         queries,        keys,
                                     features,       value.size(3), factor,         DataOf(output)};
  kernels::Attend(attention, DataOf(Floats({kernels::AttentionScratchSize(attention)})));
  return output.transpose(1, 2);
}

}  // namespace torchrun
