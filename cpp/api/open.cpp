// The library with libtorch, behind the C interface.
#include "api/bench.h"
#include "api/environment.h"
#include "api/model_handle.h"
#include "api/plan_on_libtorch.h"
#include "api/probes.h"
#include "base/machine/vector_length.h"
#include "lowering/model/reach.h"
#include "runtime/plan_handle.h"

namespace torchrun {

std::unique_ptr<torchrun_session> OpenSession(const Settings& settings) {
  const WholeTeams whole_teams;
  RequireVectorLengthOfBlas();
  ApplyToProcess(settings);
  if (PeekAtPlan(settings.model)) return HandleOf(std::make_shared<PlanOnLibtorch>(settings));
  if (settings.reference)
    throw BadInput("--reference is for a plan, and a model is its own.", "Leave it out.", code::kBadOption);
  return OpenModel(settings);
}

Json ServeWithoutModel(const std::string& command, const Settings& settings) {
  const WholeTeams whole_teams;
  ApplyToProcess(settings);
  if (command == "gemm") {
    RequireVectorLengthOfBlas();
    return BenchGemm(settings);
  }
  Json report = RunProbes(settings.ThreadCount());
  report.update(Context(settings));
  return report;
}

}  // namespace torchrun
