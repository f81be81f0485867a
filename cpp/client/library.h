// An SDK's runner, loaded at run time. Both fronts reach it through this.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/values.h"

namespace torchrun {

using Reply = std::shared_ptr<const torchrun_result>;

// A runner, in this process or in another. Every method throws Error on failure.
class Connection {
 public:
  virtual ~Connection() = default;
  virtual Reply Open(const std::vector<std::string>& options) = 0;
  virtual void Close() {}
  // An empty `method` is the one that the model was opened with.
  virtual Reply Run(const std::string& method, Inputs inputs) = 0;
  virtual Reply Request(const std::string& command, const std::vector<std::string>& options, Inputs inputs) = 0;
  // One for another state of the model that is open. It opens no other.
  virtual std::unique_ptr<Connection> Fork() = 0;
  virtual void Reset() = 0;
};

// It loads libtorch only for what needs it.
std::unique_ptr<Connection> OpenLibrary(const std::string& sdk);

}  // namespace torchrun
