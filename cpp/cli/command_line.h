#pragma once

#include <string>
#include <vector>

#include "base/settings.h"

namespace torchrun {

struct CommandLine {
  std::vector<std::string> options;  // for the library
  Settings settings;                 // the same, parsed, and the command's own
};

CommandLine ParseCommandLine(int argc, char** argv);

}  // namespace torchrun
