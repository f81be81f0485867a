#include "python/remote.h"

#include <unistd.h>

#include <mutex>

#include "base/error.h"
#include "client/wire.h"

namespace torchrun {
namespace {

class Remote final : public Connection {
 public:
  explicit Remote(int socket) : socket_(socket) {}
  ~Remote() override { close(socket_); }

  Reply Open(const std::vector<std::string>& options) override { return Request("open", options, {}); }
  Reply Run(const std::string& method, Inputs inputs) override { return Request("call", {method}, inputs); }

  Reply Request(const std::string& command, const std::vector<std::string>& options, Inputs inputs) override {
    const auto reply = Exchange(command, options, inputs);
    if (reply->body->status == TORCHRUN_OK) return reply->body;
    const size_t end_of_code = reply->text.find('\0');
    throw Error(reply->body->status, reply->text.substr(end_of_code + 1), reply->text.substr(0, end_of_code));
  }

 private:
  std::unique_ptr<Message> Exchange(const std::string& command, const std::vector<std::string>& options,
                                    Inputs inputs) {
    std::string text = command + '\0';
    for (const std::string& option : options) text += option + '\0';
    const std::lock_guard<std::mutex> one_at_a_time(mutex_);
    auto reply = Send(socket_, TORCHRUN_OK, text, inputs) ? Receive(socket_) : nullptr;
    if (!reply)
      throw Failed("The runner's process has ended.", "Its last words are on stderr. Make a new Runner.",
                   code::kCrashed);
    return reply;
  }

  const int socket_;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Connection> OpenSocket(int socket) { return std::make_unique<Remote>(socket); }

}  // namespace torchrun
