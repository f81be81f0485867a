// The grids of a method's int8 activations, from its own samples.
//
// It is lowered twice with one recipe, so its layers have the same numbers both times. The first plan computes in fp32
// and watches. It gets every sample for the ranges, and then again for each layer's error. The second is the one to
// keep.
#pragma once

#include <deque>

#include "base/json.h"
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

  // For a layer with weights, or a step whose output is to be bytes. The first plan must have one caller at a time.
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
};

}  // namespace torchrun
