#include "python/remote.h"

#include <unistd.h>

#include <mutex>

#include "base/error.h"
#include "client/wire.h"

namespace torchrun {
namespace {

// The socket that a runner and its forks take turns at.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  ~Channel() { close(socket_); }

  Reply Request(int fork, const std::string& command, const std::vector<std::string>& options, Inputs inputs) {
    const std::lock_guard one_at_a_time(mutex_);
    if (const std::vector<std::string> numbers = TakeDropped(); !numbers.empty()) Exchange(0, "drop", numbers, {});
    return Exchange(fork, command, options, inputs);
  }

  // It goes with the next request, since Python may free a fork at any time, and in a child process too.
  void Drop(int fork) {
    const std::lock_guard lock(dropping_);
    dropped_.push_back(std::to_string(fork));
  }

 private:
  std::vector<std::string> TakeDropped() {
    const std::lock_guard lock(dropping_);
    return std::exchange(dropped_, {});
  }

  Reply Exchange(int fork, const std::string& command, const std::vector<std::string>& options, Inputs inputs) {
    std::string text = command + '\0';
    for (const std::string& option : options) text += option + '\0';
    const auto reply = Send(socket_, fork, text, inputs) ? Receive(socket_) : nullptr;
    if (!reply)
      throw Failed("The runner's process has ended.", "Its last words are on stderr. Make a new Runner.",
                   code::kCrashed);
    if (reply->body->status == TORCHRUN_OK) return reply->body;
    const size_t end_of_code = reply->text.find('\0');
    throw Error(reply->body->status, reply->text.substr(end_of_code + 1), reply->text.substr(0, end_of_code));
  }

  const int socket_;
  std::mutex mutex_, dropping_;
  std::vector<std::string> dropped_;
};

class Remote final : public Connection {
 public:
  Remote(std::shared_ptr<Channel> channel, int fork) : channel_(std::move(channel)), fork_(fork) {}

  ~Remote() override {
    if (fork_) channel_->Drop(fork_);
  }

  Reply Open(const std::vector<std::string>& options) override { return Request("open", options, {}); }
  Reply Run(const std::string& method, Inputs inputs) override { return Request("call", {method}, inputs); }

  Reply Request(const std::string& command, const std::vector<std::string>& options, Inputs inputs) override {
    return channel_->Request(fork_, command, options, inputs);
  }

  std::unique_ptr<Connection> Fork() override {
    return std::make_unique<Remote>(channel_, std::stoi(Request("fork", {}, {})->text));
  }

  void Reset() override { Request("reset", {}, {}); }

 private:
  const std::shared_ptr<Channel> channel_;
  const int fork_;
};

}  // namespace

std::unique_ptr<Connection> OpenSocket(int socket) {
  return std::make_unique<Remote>(std::make_shared<Channel>(socket), 0);
}

}  // namespace torchrun
