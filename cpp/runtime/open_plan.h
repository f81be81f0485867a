// A saved plan that is ready to be called from any thread.
#pragma once

#include <map>

#include "plan/file/read.h"
#include "runtime/plan_values.h"
#include "runtime/sequence.h"
#include "session/executor.h"

namespace torchrun {

class OpenPlan {
 public:
  OpenPlan(const std::string& path, int threads, const plan::LibtorchKinds& libtorch_kinds = {});

  const plan::MappedFile& file() const { return file_; }
  const plan::SavedModel& model() const { return model_; }
  const plan::SavedMethod& Find(const std::string& method) const;
  // For copies of arguments and results.
  static kernels::Context ContextFor(int threads);

  struct Request {
    const plan::SavedMethod& method;
    Sequence& sequence;
    int threads;
    plan::Observer* observer = nullptr;
    bool is_trial = false;  // which leaves the state as it was
    bool donates = false;   // the arguments' memory, which the model may write to and give back
  };

  // Returns the milliseconds that it took, without those for copying the state.
  double Call(const Request& request, const PlanArguments& arguments, Result& result) const;

 private:
  struct Runnable {
    explicit Runnable(const plan::Plan& plan);

    const Executor executor;
    const bool writes_cache;
    bool uses_state = false;
  };

  void Run(const Request& request, const Runnable& runnable, const PlanArguments& arguments, plan::State* state,
           Result& result) const;

  const plan::MappedFile file_;
  const plan::SavedModel model_;
  std::map<const plan::SavedMethod*, Runnable> runnables_;
};

}  // namespace torchrun
