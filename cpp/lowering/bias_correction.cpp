#include "lowering/bias_correction.h"

#include <ATen/ops/empty.h>

#include <cmath>

#include "kernels/isa/blockings.h"
#include "plan/views.h"

namespace torchrun {
namespace {

std::string DigestOf(const Dense& dense) {
  const at::Tensor filters = dense.weight.Compute().contiguous();
  const std::string_view bytes(static_cast<const char*>(filters.const_data_ptr()), filters.nbytes());
  return c10::str(filters.sizes(), dense.layer.groups, "/", std::hash<std::string_view>()(bytes));
}

// The places in the input, and not in its padding, that one tap visits.
std::vector<int64_t> PlacesOf(const kernels::Span& span, int64_t tap, int64_t inputs) {
  std::vector<int64_t> places;
  for (int64_t output = 0; output < span.Outputs(inputs); ++output) {
    const int64_t place = output * span.stride + tap * span.dilation - span.before;
    if (place >= 0 && place < inputs) places.push_back(place);
  }
  return places;
}

}  // namespace

at::Tensor RoundedToBytes(const at::Tensor& filters) {
  const at::Tensor rows = filters.flatten(1);
  const at::Tensor scales = rows.abs().amax(1, /*keepdim=*/true).clamp_min(1e-30).div(kernels::kHighestByte);
  return rows.div(scales).round().mul(scales).reshape(filters.sizes());
}

class BiasCorrection::Watcher final : public plan::Kind {
 public:
  Watcher(const plan::DenseLayer& layer, Inputs& inputs, plan::KindPtr kind)
      : layer_(layer), inputs_(inputs), kind_(std::move(kind)) {}

  std::string Takes() const override { return kind_->Takes(); }

  bool Apply(plan::Call& call) const override {
    if (!kind_->Apply(call)) return false;
    const plan::Tensor input = call.inputs[0].AsTensor().value();
    Add(plan::ImageOf(input.rank() < layer_.rank ? input.WithBatchAxis() : input));
    return true;
  }

 private:
  void Add(const kernels::Image& image) const {
    const kernels::Window& window = layer_.window;
    inputs_.sums.resize(image.channels * window.taps());
    inputs_.pixels += image.images * window.y.Outputs(image.height) * window.x.Outputs(image.width);
    for (int64_t tap = 0; tap < window.taps(); ++tap) {
      const std::vector<int64_t> lines = PlacesOf(window.y, tap / window.x.taps, image.height);
      const std::vector<int64_t> columns = PlacesOf(window.x, tap % window.x.taps, image.width);
      for (int64_t number = 0; number < image.images; ++number) {
        for (const int64_t y : lines) {
          for (const int64_t x : columns) AddPixel(image.Pixel(number, y, x), image.channel_stride, tap);
        }
      }
    }
  }

  void AddPixel(const float* pixel, int64_t channel_stride, int64_t tap) const {
    for (int64_t channel = 0; channel < layer_.inputs; ++channel) {
      const float value = pixel[channel * channel_stride];
      if (std::isfinite(value)) inputs_.sums[channel * layer_.window.taps() + tap] += value;
    }
  }

  const plan::DenseLayer layer_;
  Inputs& inputs_;
  const plan::KindPtr kind_;
};

plan::KindPtr BiasCorrection::Watching(const Dense& dense, plan::KindPtr kind) {
  return std::make_shared<Watcher>(dense.layer, inputs_[DigestOf(dense)], std::move(kind));
}

at::Tensor BiasCorrection::BiasOf(const Dense& dense) const {
  const auto found = inputs_.find(DigestOf(dense));
  if (found == inputs_.end() || !found->second.pixels) return dense.bias;
  const auto& [sums, pixels] = found->second;
  const int64_t groups = dense.layer.groups;
  const at::Tensor means = at::empty({groups, 1, static_cast<int64_t>(sums.size()) / groups}, at::kFloat);
  for (size_t i = 0; i < sums.size(); ++i) means.data_ptr<float>()[i] = sums[i] / pixels;
  const at::Tensor filters = dense.weight.Compute();
  const at::Tensor lost = filters.sub(RoundedToBytes(filters)).reshape({groups, dense.layer.outputs / groups, -1});
  const at::Tensor shift = lost.mul(means).sum(2).flatten();
  return dense.bias.defined() ? dense.bias.add(shift) : shift;
}

}  // namespace torchrun
