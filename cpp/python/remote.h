#pragma once

#include "client/library.h"

namespace torchrun {

// A runner in a child process that was started with --serve. Takes over the socket.
std::unique_ptr<Connection> OpenSocket(int socket);

}  // namespace torchrun
