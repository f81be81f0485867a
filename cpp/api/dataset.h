// --dataset: every sample through the model as it was opened, and through plain libtorch in fp32.
#pragma once

#include "api/session.h"

namespace torchrun {

Json Evaluate(Session& session, const Settings& settings);

// For opening the reference.
Settings PlainSettings(Settings settings);
// It must leave the state as it was.
using Answerer = std::function<void(const GivenArguments&, Result&)>;
Json Evaluate(Session& reference, const Settings& settings, const Answerer& answer,
              const std::function<void()>& after_each = {});

}  // namespace torchrun
