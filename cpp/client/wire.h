// The C interface over a socket, for a runner in a child process. Messages carry no version: Python starts only a
// runner whose number in the manifest is its own. Raise RUNNER_VERSION, in sdk/manifest.py, with any change to them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/values.h"
#include "client/library.h"

namespace torchrun {

// A request's text is its command and options, each ended by a NUL. The one option of "call" is the method.
// Its status is the number of the fork that it is for, or 0. "fork" gives such a number, and "drop" takes any.
// A reply's text is the result's; that of an error starts with its code and a NUL.
struct Message {
  std::string text;
  std::shared_ptr<Result> body;
};

// Both return false, or nothing, when the other side has gone.
bool Send(int socket, int status, const std::string& text, Inputs values);
std::unique_ptr<Message> Receive(int socket);

}  // namespace torchrun
