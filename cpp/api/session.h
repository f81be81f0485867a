// A loaded model, whose methods are ready to be called from any thread.
#pragma once

#include "api/routine.h"

namespace torchrun {

class Session {
 public:
  explicit Session(Settings settings);

  const Settings& settings() const { return settings_; }
  const Model& model() const { return instance_.model; }
  int threads() const { return threads_; }
  Routine& Find(const std::string& method);

  // Another instance of the same version of the model, with these settings.
  std::unique_ptr<Session> OpenAgain(Settings settings) const;

  const Device* device() const { return instance_.device.get(); }

  // The model, the machine and the settings, and what the first call of their method did.
  Json Describe(const Settings& settings);

 private:
  const Settings settings_;
  const int threads_;
  const double opened_at_ms_;
  Instance instance_;
  const double load_ms_;
  std::map<std::string, Routine> routines_;
};

}  // namespace torchrun
