// The grids of a method's int8 activations, and its layers' corrected biases, from its own samples.
//
// It is lowered once for each stage, with one recipe, so its layers have the same numbers each time. The first two
// plans compute in fp32 and watch every sample: one for the ranges and the means, and one for each layer's error. The
// third is the one to keep.
#pragma once

#include <deque>

#include "base/json.h"
#include "lowering/bias_correction.h"
#include "lowering/histogram.h"
#include "lowering/patterns/matcher.h"

namespace torchrun {

class Calibration {
 public:
  enum Stage { kRanges, kErrors, kDone };

  explicit Calibration(std::string method) : method_(std::move(method)) {}

  const std::string& method() const { return method_; }
  bool is_done() const { return stage_ == kDone; }
  void FinishStage();
  BiasCorrection& biases() { return biases_; }

  // For a layer with weights, or a step whose output is to be bytes. A plan that watches must have one caller at a
  // time.
  plan::KindPtr KindFor(size_t number, const Match& match, bool is_narrow);

  // How many outputs have a grid, and each int8 layer's own relative error, the largest first.
  Json Describe() const;

 private:
  class Watcher;

  struct Layer {
    std::string name;
    bool is_narrow;
    Histogram outputs = {};
    std::optional<kernels::ByteGrid> grid = {};
    double squares = 0, error_squares = 0;
  };

  const std::string method_;
  Stage stage_ = kRanges;
  std::deque<Layer> layers_;
  BiasCorrection biases_;
};

}  // namespace torchrun
