// --baseline: a measurement, compared with the report of an earlier one.
#pragma once

#include <optional>

#include "common/json.h"
#include "common/statistics.h"

namespace torchrun {

class Baseline {
 public:
  // Refuses a file that holds no real time, and this run if it is emulated.
  explicit Baseline(const std::string& path);

  // Adds "baseline" to the report, and a warning for each way in which the two runs were not alike.
  void Judge(Json& report, std::optional<double> most_percent) const;

 private:
  const std::string path_;
  Json saved_;
  Timing timing_;
};

// Tells two models of one name apart. It reads only the archive's directory.
std::string ModelChecksum(const std::string& path);

}  // namespace torchrun
