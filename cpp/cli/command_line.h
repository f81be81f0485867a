#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/comparison.h"
#include "common/settings.h"

namespace torchrun {

struct CommandLine {
  std::vector<std::string> options;  // for the library
  Settings settings;                 // the same, parsed

  bool help = false, json = false, bench = false, profile = false, self_test = false;
  std::string sdk, output, trace;
  std::vector<std::string> expect;
  Tolerance tolerance{kUsualShare, 1e-4, 1e-5};  // --rtol or --atol leaves just those two
  std::optional<int> serve;                      // the socket on which torchpkg.Runner drives this process
};

CommandLine ParseCommandLine(int argc, char** argv);

}  // namespace torchrun
