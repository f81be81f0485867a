#pragma once

#include <string>

namespace torchrun {

// Answers torchpkg.Runner over a socket until it closes.
void ServeSocket(int socket, const std::string& library_path);

}  // namespace torchrun
