// The C interface over a socket, for a runner in a child process. Either end may be the older one, since SDKs outlive
// the Python package that built them. So the layout of a message never changes, and the first one agrees on a version.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/library.h"
#include "common/values.h"

namespace torchrun {

// A client opens with this command and the option "wire=N", and the reply's text is the version that both then speak.
// Version 1 has no greeting, and refuses that option before it does anything.
// From version 2, an error's text starts with its code and a NUL, and "call" may name a method as its one option.
constexpr char kGreeting[] = "hello";
constexpr int kWireVersion = 2;

// A reply's text is the result's. A request's is its command and options, each ended by a NUL.
struct Message {
  std::string text;
  std::shared_ptr<Result> body;
};

// Both return false, or nothing, when the other side has gone.
bool Send(int socket, int status, const std::string& text, Inputs values);
std::unique_ptr<Message> Receive(int socket);

}  // namespace torchrun
