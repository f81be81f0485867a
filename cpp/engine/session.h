// A loaded model, ready to be called from any thread.
#pragma once

#include <mutex>

#include "common/json.h"
#include "engine/model.h"

namespace torchrun {

class Session {
 public:
  explicit Session(Settings settings);

  const Settings& settings() const { return settings_; }
  const Model& model() const { return model_; }

  // Callers hold a c10::InferenceMode. The first call also optimises, checking on its arguments.
  c10::IValue Call(Stack arguments, int threads);
  c10::IValue Call(Stack arguments) { return Call(std::move(arguments), threads_); }

  // The model, its load time, and what its first call did.
  Json Describe(const Settings& settings);

 private:
  c10::IValue FirstCall(Stack arguments);

  const Settings settings_;
  const int threads_;
  const double opened_at_ms_;
  const Model model_;
  const double load_ms_;

  std::mutex mutex_;  // guards the first call, and every call of a model that keeps state
  std::atomic<bool> ready_ = false;
  double first_run_ms_ = 0;
};

}  // namespace torchrun
