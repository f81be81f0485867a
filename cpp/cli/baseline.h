// --baseline: a measurement, compared with the report of an earlier one.
#pragma once

#include <functional>
#include <optional>

#include "base/json.h"
#include "base/settings.h"
#include "session/timing/statistics.h"

namespace torchrun {

class Baseline {
 public:
  // Refuses a file that holds no real time, and this run if it is emulated.
  explicit Baseline(const std::string& path);

  // Gives the report of another measurement, with this option for its length.
  using MeasureAgain = std::function<Json(const std::string& option)>;

  // Adds "baseline" to the report, and a warning for each way in which the two runs were not alike. While noise leaves
  // --max-regression undecided, a longer measurement takes the place of the report's.
  void Judge(Json& report, const Settings& settings, const MeasureAgain& measure_again) const;

 private:
  const std::string path_;
  Json saved_;
  Timing timing_;
};

// Tells two models of one name apart. It reads only the archive's directory.
std::string ModelChecksum(const std::string& path);

}  // namespace torchrun
