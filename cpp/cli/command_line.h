#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/settings.h"

namespace torchrun {

struct CommandLine {
  std::vector<std::string> options;  // for the library
  Settings settings;                 // the same, parsed

  bool help = false, json = false, bench = false, profile = false, self_test = false;
  std::string sdk, output, trace;
  std::vector<std::string> expect;
  double rtol = 1e-4, atol = 1e-5;
  std::optional<int> serve;  // the socket on which torchpkg.Runner drives this process
};

CommandLine ParseCommandLine(int argc, char** argv);

}  // namespace torchrun
