#include "engine/session.h"

#include "common/measure.h"
#include "common/model_file.h"
#include "common/text.h"
#include "engine/environment.h"

namespace torchrun {

Session::Session(Settings settings)
    : settings_(std::move(settings)), threads_(settings_.ThreadCount()), opened_at_ms_(NowMs()), model_(settings_), load_ms_(NowMs() - opened_at_ms_) {}

c10::IValue Session::Call(Stack arguments, int threads) {
  UseThreads(threads);
  return model_.Call(std::move(arguments));
}

Json Session::Describe(const Settings& settings) { return Context(settings); }

}  // namespace torchrun
