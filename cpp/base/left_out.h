// What a trimmed libtorch says of an operator that it lacks. The runner finds it again within other messages.
#pragma once

#include <string>

namespace torchrun {

constexpr char kLeftOutStart[] = "This bundle's libtorch was trimmed, and lacks ", kLeftOutEnd[] = " -o DIR`.";

// The cause and the next step, or nothing.
inline std::string LeftOutIn(const std::string& message) {
  const size_t start = message.find(kLeftOutStart), end = message.find(kLeftOutEnd, start);
  return end == message.npos ? "" : message.substr(start, end - start) + kLeftOutEnd;
}

}  // namespace torchrun
