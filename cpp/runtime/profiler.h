// Adds up the times of the operators in some calls.
#pragma once

#include <functional>
#include <map>

#include "base/json.h"
#include "base/settings.h"

namespace torchrun {

class Profiler {
 public:
  explicit Profiler(const Settings& settings) : settings_(settings) {}

  // Warms up, and then records as many calls as the settings ask for. `call` returns its milliseconds, and ends as they
  // do.
  void Run(const std::function<double()>& call);
  // Of an operator that has just ended. They count only within a recorded call.
  void AddOperator(const std::string& name, double start_ms);
  void AddFallback(const std::string& name, double start_ms);

  void AddTo(Json& report, bool has_fallbacks) const;

 private:
  struct Total {
    int64_t calls = 0;
    double ms = 0;
  };
  using Totals = std::map<std::string, Total>;

  void AddEvent(const std::string& name, double start_ms, double elapsed_ms);
  Json Ranked(const Totals& totals) const;

  const Settings& settings_;
  bool is_recording_ = false;
  double origin_ms_ = 0;
  Total all_;
  Totals operators_, fallbacks_;
  Json events_ = Json::array();
};

}  // namespace torchrun
