// Writing a file that the user named. system/output_file.py follows the same rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace torchrun {

// A plain file appears whole or not at all, and one that was there passes on its owner and permissions. A link, a
// pipe, a device and a file with several names are written through.
void WriteFile(const std::string& path, const std::vector<std::string_view>& parts);

// Where /dev/stdout leads in a process that has moved its standard output to another descriptor.
void SetStandardOutput(int descriptor);

}  // namespace torchrun
