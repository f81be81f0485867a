#include "api/example_inputs.h"

#include "reader/samples.h"

namespace torchrun {

Stack ExampleInputs(const Method& method, const Settings& settings) {
  return method.ArgumentsOf(ArgumentsForRequest(method.Describe(), settings));
}

bool ReplacesLostValues(const Method& method, const Settings& settings) {
  const bool leaves_some_out = settings.inputs.size() < method.schema().arguments().size() - 1;
  return method.example() && method.example()->has_lost_values && leaves_some_out && settings.seed == 0 &&
         !settings.dataset && !settings.first_of;
}

}  // namespace torchrun
