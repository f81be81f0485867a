#include "lowering/calibration.h"

#include <cmath>

namespace torchrun {

class Calibration::Watcher final : public plan::Kind {
 public:
  // Without `lowered`, it measures no error.
  Watcher(const Stage& stage, Layer& layer, plan::KindPtr exact, plan::KindPtr lowered)
      : stage_(stage), layer_(layer), exact_(std::move(exact)), lowered_(std::move(lowered)) {}

  std::string Takes() const override { return exact_->Takes(); }

  bool Apply(plan::Call& call) const override {
    if (!exact_->Apply(call)) return false;
    const plan::Tensor output = call.outputs[0].AsTensor().value();
    if (stage_ == kRanges && layer_.is_narrow) layer_.outputs.Add(output.floats(), output.count());
    if (stage_ == kErrors && lowered_) AddError(call, output);
    return true;
  }

 private:
  // On exact inputs, so that it is the layer's own.
  void AddError(const plan::Call& call, const plan::Tensor& expected) const {
    static const plan::Slots kOutput = {0};
    plan::Value output;
    plan::Call inner{call.step, call.inputs, {&output, kOutput}, call.context, call.context.allocate, nullptr};
    const plan::KindPtr kind = layer_.grid ? lowered_->With({plan::Narrowing::kFloats, true, *layer_.grid}) : lowered_;
    kind->Apply(inner);
    const float* const actual = output.AsTensor().value().floats();
    for (int64_t i = 0; i < expected.count(); ++i) {
      const double exact = expected.floats()[i], error = actual[i] - exact;
      if (!std::isfinite(error)) continue;
      layer_.squares += exact * exact;
      layer_.error_squares += error * error;
    }
  }

  const Stage& stage_;
  Layer& layer_;
  const plan::KindPtr exact_, lowered_;
};

void Calibration::FinishStage() {
  if (stage_ == kRanges) {
    for (Layer& layer : layers_) layer.grid = std::exchange(layer.outputs, {}).BestGrid();
  }
  stage_ = stage_ == kRanges ? kErrors : kDone;
}

plan::KindPtr Calibration::KindFor(size_t number, const Match& match, bool is_narrow) {
  if (is_done()) {
    const std::optional<kernels::ByteGrid>& grid = layers_.at(number).grid;
    return grid && is_narrow ? match.kind->With({plan::Narrowing::kBytes, false, *grid}) : match.kind;
  }
  Layer& layer =
      stage_ == kRanges ? layers_.emplace_back(Layer{LayerName(match.chain), is_narrow}) : layers_.at(number);
  if (match.link.in_fp32) return std::make_shared<Watcher>(stage_, layer, match.link.in_fp32, match.kind);
  return is_narrow ? std::make_shared<Watcher>(stage_, layer, match.kind, nullptr) : match.kind;
}

Json Calibration::Describe() const {
  std::vector<std::pair<double, std::string>> errors;
  int64_t grids = 0;
  for (const Layer& layer : layers_) {
    grids += layer.grid.has_value();
    if (layer.squares > 0) errors.emplace_back(std::sqrt(layer.error_squares / layer.squares), layer.name);
  }
  std::sort(errors.rbegin(), errors.rend());
  Json layers = Json::array();
  for (const auto& [error, name] : errors) layers.push_back({{"name", name}, {"relative_error", error}});
  return {{"int8_tensors", grids}, {"layers", layers}};
}

}  // namespace torchrun
