#include "python/remote.h"

#include <unistd.h>

#include <mutex>

#include "common/error.h"
#include "common/wire.h"

namespace torchrun {
namespace {

class Remote final : public Connection {
 public:
  explicit Remote(int socket) : socket_(socket) {}
  ~Remote() override { close(socket_); }

  Reply Open(const std::vector<std::string>& options) override { return Request("open", options, {}); }
  Reply Run(Inputs inputs) override { return Request("call", {}, inputs); }

  Reply Request(const std::string& command, const std::vector<std::string>& options, Inputs inputs) override {
    std::string text = command + '\0';
    for (const std::string& option : options) text += option + '\0';
    const std::lock_guard<std::mutex> one_at_a_time(mutex_);
    const auto reply = Send(socket_, TORCHRUN_OK, text, inputs) ? Receive(socket_) : nullptr;
    if (!reply) throw Failed("The runner's process has ended.", "Its last words are on stderr. Make a new Runner.");
    if (reply->body->status != TORCHRUN_OK) throw Error(reply->body->status, reply->text);
    return reply->body;
  }

 private:
  const int socket_;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Connection> OpenSocket(int socket) { return std::make_unique<Remote>(socket); }

}  // namespace torchrun
