#include "python/remote.h"

#include <unistd.h>

#include <atomic>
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
  Reply Run(const std::string& method, Inputs inputs) override { return Request("call", {method}, inputs); }

  Reply Request(const std::string& command, const std::vector<std::string>& options, Inputs inputs) override {
    const bool has_codes = !IsFirstVersion();
    const auto reply = Exchange(command, options, inputs);
    if (reply->body->status == TORCHRUN_OK) return reply->body;
    const std::string name = has_codes ? reply->text.c_str() : "";
    throw Error(reply->body->status, reply->text.substr(name.size() + has_codes), name);
  }

  bool IsFirstVersion() override {
    if (version_ == 0) {
      const auto reply = Exchange(kGreeting, {Format("wire=%d", kWireVersion)}, {});
      version_ = reply->body->status == TORCHRUN_OK ? ParseInteger(reply->text).value_or(1) : 1;
    }
    return version_ == 1;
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
  std::atomic<int64_t> version_ = 0;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Connection> OpenSocket(int socket) { return std::make_unique<Remote>(socket); }

}  // namespace torchrun
