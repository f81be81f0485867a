#include "api/calibrate.h"

#include "base/sample_files.h"
#include "lowering/passes/passes.h"
#include "reader/samples.h"

namespace torchrun {

void Calibrate(Session& session, const Settings& settings, const Recipe& recipe) {
  Routine& routine = session.Find(settings.method);
  const Method& method = routine.method();
  const MethodSignature signature = method.Describe();
  const Names names = ListSamples(*settings.calibrate);
  for (; !recipe.calibration->is_done(); recipe.calibration->FinishStage()) {
    const GraphPtr graph = Freeze(method);
    DropGradientSwitches(graph);  // as for the file, whose layers must be the same
    WeightStore store;
    PlannedMethod watching(method, graph, recipe, store);
    if (!watching.Settle(/*drops_originals=*/false)) throw std::bad_alloc();
    for (const std::string& name : names) {
      const std::string path = *settings.calibrate + "/" + name;
      const GivenArguments given = ReadSample(path, signature);
      Stack arguments;
      try {
        arguments = method.ArgumentsOf(given);
        Observe(method, arguments, [&](const Stack& own) { return watching.Call(own); });
      } catch (const Error& error) {
        throw error.After("The sample " + path + ": ");
      } catch (const std::exception& error) {
        throw routine.Explain(error, arguments).After("The sample " + path + ": ");
      }
    }
  }
}

}  // namespace torchrun
