// The C interface over a socket, for a runner in a child process. SDKs outlive the Python package
// that built them, so this layout changes only with TORCHRUN_ABI_VERSION.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/library.h"
#include "common/values.h"

namespace torchrun {

// A reply's text is the result's. A request's is its command and options, each ended by a NUL.
struct Message {
  std::string text;
  std::shared_ptr<Result> body;
};

// Both return false, or nothing, when the other side has gone.
bool Send(int socket, int status, const std::string& text, Inputs values);
std::unique_ptr<Message> Receive(int socket);

}  // namespace torchrun
