// One method of an open model, as the runner calls it: the first call optimises it, and no call changes its arguments.
#pragma once

#include <c10/core/InferenceMode.h>

#include <atomic>
#include <shared_mutex>

#include "base/error.h"
#include "base/json.h"
#include "lowering/model/device.h"
#include "lowering/optimised_model.h"
#include "runtime/reports.h"

namespace torchrun {

// What the methods of a model share.
struct Instance {
  explicit Instance(const Settings& settings)
      : device(settings.device.empty() ? nullptr : std::make_unique<Device>(settings.device)), model(settings) {}

  const std::unique_ptr<Device> device;  // outlives the model, whose tensors are on it
  Model model;
  OptimisedModel optimised{model, OptimisedModel::Owner::kRunner};
};

// Callers hold one from before they make the arguments.
class WithoutGradients {
 public:
  explicit WithoutGradients(const Model& model) : inference_(!model.differentiates()) {}

 private:
  const c10::InferenceMode inference_;
  const c10::NoGradGuard no_gradients_;
};

class Routine {
 public:
  Routine(Instance& instance, const Method& method, const Settings& settings)
      : instance_(instance), method_(method), settings_(settings) {}

  const Method& method() const { return method_; }
  // The arguments where the model is, so that a measurement leaves their copying out.
  Stack Placed(const Stack& arguments) const;

  // kTrial leaves the model's state as it was, if that can be copied. So does kRace, which also has a first call time
  // the rewritten method against the plain one.
  enum class Purpose { kAnswer, kTrial, kRace };

  // The right to make one call.
  class Turn {
   public:
    Turn(Routine& routine, int threads, Purpose purpose = Purpose::kAnswer);
    c10::IValue Call(const Stack& arguments);

   private:
    Routine& routine_;
    const Purpose purpose_;
    std::unique_lock<std::shared_mutex> alone_;
    std::shared_lock<std::shared_mutex> among_readers_;
    std::optional<State::Rehearsal> rehearsal_;
  };

  bool is_ready() const { return ready_; }
  void AddTo(Json& report) const;
  // Of what a call threw.
  Error Explain(const std::exception& error, const Stack& arguments) const;

 private:
  c10::IValue FirstCall(const Stack& arguments, bool races);
  c10::IValue LaterCall(const Stack& arguments) const;
  bool WritesCache() const;

  Instance& instance_;
  const Method& method_;
  const Settings& settings_;
  std::atomic<bool> ready_ = false;
  double first_run_ms_ = 0;  // where that call was not the one that optimised
};

Json DescribeChoice(const Choice& choice, const std::string& precision);

}  // namespace torchrun
