#pragma once

#include <string>

namespace torchrun {

// Answers torchpkg.Runner until the requests end. The two descriptors are one socket, or the pipes of ssh.
void Serve(int requests, int replies, const std::string& sdk);

}  // namespace torchrun
