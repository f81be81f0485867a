// A configuration that `torchpkg tune` wrote.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "base/error.h"

namespace torchrun {

struct Tuned {
  std::string path;
  std::map<std::string, std::string> options;
  std::map<std::string, std::string> environment;  // an empty value unsets
  std::map<std::string, std::string> cpu, sdk;     // what it was measured on, under a report's keys

  // Its options as "name=value", without those that would contradict the ones given.
  std::vector<std::string> OptionsBeside(const std::vector<std::string>& given) const;
  // How the run that `report` describes differs from the one that was tuned.
  std::vector<Warning> WarningsFor(const nlohmann::ordered_json& report) const;
};

Tuned ReadTuned(const std::string& path);

// Whether OpenMP, oneDNN, a BLAS or libtorch changes its speed by a variable of this name.
bool IsTuningVariable(const std::string& name);

}  // namespace torchrun
