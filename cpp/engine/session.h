// A loaded model, ready to be called from any thread.
#pragma once

#include <atomic>
#include <mutex>

#include "common/error.h"
#include "common/json.h"
#include "model/device.h"
#include "model/model.h"
#include "optimize/choose.h"

namespace torchrun {

class Session {
 public:
  explicit Session(Settings settings);

  const Settings& settings() const { return settings_; }
  const Model& model() const { return model_; }

  const Device* device() const { return device_.get(); }
  // The arguments where the model is, so that a measurement leaves their copying out.
  Stack Placed(const Stack& arguments) const;

  // Callers hold a c10::InferenceMode. The first call also optimises, checking on its arguments.
  c10::IValue Call(const Stack& arguments, int threads);
  c10::IValue Call(const Stack& arguments) { return Call(arguments, threads_); }
  // Makes the first call, unless there has been one, and times the rewritten model against the plain one.
  void Prepare(const Stack& arguments, int threads);

  // The model, the machine and the settings, and what the first call did.
  Json Describe(const Settings& settings) const;

 private:
  c10::IValue FirstCall(const Stack& arguments, bool races);
  void MeasureSpeedup(const Stack& arguments, bool races);
  c10::IValue CallPlain(const Stack& arguments) const;
  Error Explain(const std::exception& error, const Stack& arguments) const;
  Json DescribeChoice() const;

  const Settings settings_;
  const int threads_;
  const double opened_at_ms_;
  const std::unique_ptr<Device> device_;  // outlives the model, whose tensors are on it
  Model model_;
  const double load_ms_;

  std::mutex mutex_;  // guards the first call, and every call of a model that keeps state
  std::atomic<bool> ready_ = false;
  Choice choice_;
  bool has_raced_ = false;
  double first_run_ms_ = 0, optimize_ms_ = 0;
};

void AddWarnings(Json& report, const std::vector<Warning>& warnings);

}  // namespace torchrun
